// SPDX-License-Identifier: GPL-2.0-only
#include <openssl/pkcs7.h>
#include <openssl/x509.h>

#include "kmodule.h"
#include "lib/efi.h"
#include "lib/tree.h"
#include "secureboot.h"

#define GLOBAL_GUID	"-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define DATABASE_GUID	"-d719b2cb-3d3a-4596-a3bc-dad00e67656f"
#define SHIM_GUID	"-605dab50-e046-4300-abb6-3dd810dd8b23"

/* Complete, where the variable may be cut short; but only root may read it. */
#define MOK_TABLE	"/sys/firmware/efi/mok-variables/MokListRT"

/* UEFI's EFI_SIGNATURE_LIST. Each entry starts with its owner's GUID. */
#define LIST_SIZE		16
#define LIST_EXTRA_SIZE		20
#define LIST_ENTRY_SIZE		24
#define LIST_HEADER_SIZE	28
#define GUID_SIZE		16

bool secure_boot_is_on(void)
{
	struct blob value;
	bool on;

	if (efi_read(&value, "SecureBoot" GLOBAL_GUID))
		return false;
	on = value.data[0] == 1;
	blob_free(&value);
	return on;
}

bool signatures_are_required(void)
{
	char *enforce __free(text) = tree_line("/sys/module/module/parameters/sig_enforce");
	char *lockdown __free(text) = tree_line("/sys/kernel/security/lockdown");

	if (matches(enforce, "Y"))
		return true;
	return lockdown ? !strstr(lockdown, "[none]") : secure_boot_is_on();
}

static bool is_signer(const PKCS7_ISSUER_AND_SERIAL *signer, const u8 *der, size_t size)
{
	X509 *certificate = d2i_X509(NULL, &der, size);
	void *stack = must(sk_X509_new_null());
	bool same = certificate && sk_X509_push(stack, certificate) &&
		    X509_find_by_issuer_and_serial(stack, signer->issuer, signer->serial);

	sk_X509_free(stack);
	X509_free(certificate);
	return same;
}

/* It takes over @lists. */
static bool lists_signer(struct blob *lists, const PKCS7_ISSUER_AND_SERIAL *signer)
{
	u64 start = 0, end, entry, size;
	bool listed = false;

	while (!listed && tcu_fits(start, LIST_HEADER_SIZE, lists->size)) {
		const u8 *list = lists->data + start;

		entry = start + LIST_HEADER_SIZE + tcu_le32(list + LIST_EXTRA_SIZE);
		size = tcu_le32(list + LIST_ENTRY_SIZE);
		end = start + tcu_le32(list + LIST_SIZE);
		if (end < entry || end > lists->size || size <= GUID_SIZE)
			break;
		for (; tcu_fits(entry, size, end); entry += size)
			listed |= is_signer(signer, lists->data + entry + GUID_SIZE,
					    size - GUID_SIZE);
		start = end;
	}
	blob_free(lists);
	return listed;
}

static enum trust signer_trust(const PKCS7_ISSUER_AND_SERIAL *signer)
{
	struct blob lists;

	if ((!tree_load(&lists, MOK_TABLE, SZ_1M) && lists_signer(&lists, signer)) ||
	    (!efi_read(&lists, "MokListRT" SHIM_GUID) && lists_signer(&lists, signer)) ||
	    (!efi_read(&lists, "db" DATABASE_GUID) && lists_signer(&lists, signer)))
		return KEY_ENROLLED;
	if (!efi_read(&lists, "MokNew" SHIM_GUID) && lists_signer(&lists, signer))
		return KEY_PENDING;
	return KEY_UNKNOWN;
}

/* Where DKMS may have its certificate. */
static void list_certificates(struct words *paths)
{
	struct words configs __free(words) = {};
	const char *path;

	words_add(&configs, "/etc/dkms/framework.conf");
	tree_glob(&configs, "/etc/dkms/framework.conf.d/*.conf");
	for_each_word(path, &configs)
		tree_assign(paths, path, "mok_certificate");
	words_cut(paths, "/var/lib/dkms/mok.pub /var/lib/shim-signed/mok/MOK.der", " ");
}

static bool is_enrolled(const struct blob *file)
{
	const u8 *der = file->data;
	X509 *certificate = d2i_X509(NULL, &der, file->size);
	bool enrolled = certificate && signer_trust(&(PKCS7_ISSUER_AND_SERIAL){
		.issuer = X509_get_issuer_name(certificate),
		.serial = X509_get_serialNumber(certificate),
	}) == KEY_ENROLLED;

	X509_free(certificate);
	return enrolled;
}

bool dkms_key_is_enrolled(void)
{
	struct words paths __free(words) = {};
	bool enrolled = false;
	const char *path;

	list_certificates(&paths);
	for_each_word(path, &paths) {
		struct blob file;

		enrolled |= !tree_load(&file, path, SZ_1M) && is_enrolled(&file);
		blob_free(&file);
	}
	return enrolled;
}

static char *find_certificate(const PKCS7_ISSUER_AND_SERIAL *signer)
{
	struct words paths __free(words) = {};
	const char *path;

	list_certificates(&paths);
	for_each_word(path, &paths) {
		struct blob der;
		bool same = !tree_load(&der, path, SZ_1M) && is_signer(signer, der.data, der.size);

		blob_free(&der);
		if (same)
			return xstrdup(path);
	}
	return NULL;
}

enum trust module_trust(const char *path, char **certificate)
{
	struct blob file, signature = {};
	enum trust trust = UNSIGNED;
	PKCS7_SIGNER_INFO *info;
	PKCS7 *message;
	const u8 *der;

	if (!tree_load(&file, path, KMODULE_LIMIT) && kmodule_unpack(&file))
		signature = kmodule_signature(&file);
	der = signature.data;
	message = der ? d2i_PKCS7(NULL, &der, signature.size) : NULL;
	info = sk_PKCS7_SIGNER_INFO_value(PKCS7_get_signer_info(message), 0);
	if (info) {
		trust = signer_trust(info->issuer_and_serial);
		*certificate = find_certificate(info->issuer_and_serial);
	}
	PKCS7_free(message);
	blob_free(&file);
	return trust;
}
