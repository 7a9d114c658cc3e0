#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# firmware import on downloads as they come: archives, packages, installers, and failed ones.

# shellcheck source=tests/selftests/tool/firmware.sh
. "$(dirname "$0")/firmware.sh"

PAYLOAD=$FIXTURES/payload-turing.bin
SMALL=(booter_load-570.144.bin bootloader-570.144.bin gen_bootloader-570.144.bin)
INSIDE=tree/usr/lib/firmware

# Turing's small files, with three hard links each; and symbolic links that lead to one of
# them, out of the tree, and nowhere.
make_tree() {
	mkdir -p $INSIDE/{a,m,z}
	cp "${SMALL[@]/#/$TURING/}" $INSIDE/m
	cp "$PAYLOAD" $INSIDE/m/v67-tu102-610.43.03.bin
	ln $INSIDE/m/* $INSIDE/a
	ln $INSIDE/m/* $INSIDE/z
	ln -s m/v67-tu102-610.43.03.bin $INSIDE/payload.bin
	ln -s "$FIXTURES/payload-ada.bin" $INSIDE/outside
	ln -s gone $INSIDE/dangling
	head -c 300000 "$TURING/gsp-570.144.bin" >$INSIDE/other
}

# The status is 1, for the lack of a GSP image.
import_turing() {
	expect 1 firmware import --json --profile turing "$@"
}

has_small_files() {
	local file

	cmp "$PAYLOAD" "$STORE/turing/payload.bin"
	for file in "${SMALL[@]}"; do
		cmp "$TURING/$file" "$STORE/turing/$file"
	done
}

# add_variant DESCRIPTION FUNCTION...: a case that only "make test-all" has the time for.
add_variant() {
	[ -z "${TCU_ALL-}" ] || add "$@"
}

# Each make_* function writes the file "download" from the folder "tree".
make_tar() {
	tar -cf download "$@" tree
}

make_bsdtar() {
	bsdtar -cf download "$@" tree
}

make_zip() {
	zip -qry "$@" download.zip tree
	mv download.zip download
}

# As a web server makes one: each size comes only after the data.
make_piped_zip() {
	find tree -type f | zip -q1 -@ - | cat >download
}

make_deb() {
	command -v dpkg-deb || skip "there is no dpkg-deb"
	mkdir -m 755 tree/DEBIAN
	printf '%s\n' 'Package: test' 'Version: 1' 'Architecture: all' 'Maintainer: nobody' \
		'Description: test' >tree/DEBIAN/control
	dpkg-deb "$@" --build tree download
}

# make_rpm COMPRESSION
make_rpm() {
	command -v rpmbuild || skip "there is no rpmbuild"
	cat >spec <<-END
	Name: test
	Version: 1
	Release: 1
	Summary: test
	License: none
	BuildArch: noarch
	AutoReqProv: no
	%description
	%install
	cp -a $PWD/tree/usr %{buildroot}
	%files
	/usr
	END
	rpmbuild -bb -D "_topdir $PWD/rpm" -D "_dbpath $PWD/rpm/db" -D "_binary_payload $1" \
		-D "__os_install_post %nil" spec
	mv rpm/RPMS/noarch/*.rpm download
}

# With makepkg's own commands.
make_arch() {
	echo "pkgname = test" >tree/.PKGINFO
	(cd tree && bsdtar -czf .MTREE --format=mtree .PKGINFO usr &&
		bsdtar --no-fflags -cf - .MTREE .PKGINFO usr) | zstd >download
}

# make_run COMMAND...: laid out as 550.163.01 is, with a binary program before the tar file.
make_run() {
	{
		head -c 150000 "$TURING/gsp-570.144.bin"
		echo
	} >program
	{
		printf '%s\n' '#! /bin/sh' CRCsum=0 MD5=0 "skip=$((8 + $(wc -l <program)))" \
			skip_decompress=8 "touch '$PWD/executed'" exit
		cat program
		tar -C tree -cf - . | "$@"
	} >download
	chmod +x download
}

# make_within OUTER INNER...
make_within() {
	"${@:2}"
	rm -r tree
	mkdir tree
	mv download tree/inner
	"$1"
}

opens() {
	make_tree
	"$@"
	import_turing --profile ada download
	json '.error == null and .notes == []'
	has_small_files
	[ ! -e executed ]
	[ ! -e "$STORE/ada" ]
}
add "tar" opens make_tar
for option in --gzip --bzip2 --xz --zstd; do
	add "tar $option" opens make_tar "$option"
done
for option in --lz4 --lzip --format={pax,v7,newc,zip}; do
	add_variant "bsdtar $option" opens make_bsdtar "$option"
done
add "zip" opens make_zip
add "zip, made through a pipe" opens make_piped_zip
add_variant "zip, stored" opens make_zip -0
add_variant "zip, with 64-bit sizes" opens make_zip -fz
add ".deb" opens make_deb -Zzstd
for compression in gzip xz none; do
	add_variant ".deb with $compression" opens make_deb "-Z$compression"
done
for compression in gzdio xzdio zstdio; do
	add_variant ".rpm with $compression" opens make_rpm "w3.$compression"
done
add "an Arch package" opens make_arch
add ".run, which is not executed" opens make_run zstd
for compression in gzip xz; do
	add_variant ".run with $compression" opens make_run $compression
done
add ".run in a tar file" opens make_within make_tar make_run zstd
add_variant ".deb in a zip" opens make_within make_zip make_deb
add_variant "zip in a tar file" opens make_within make_tar make_piped_zip

compressed_members() {
	make_tree
	zstd -qf --rm $INSIDE/[amz]/*
	make_arch
	import_turing download
	has_small_files
}
add "members that are compressed, as in Arch's linux-firmware" compressed_members

# large_image COMMAND...: the installer has a GSP image, and other downloads the rest.
large_image() {
	mkdir -p Downloads tree/firmware
	cp "$(gsp_610 turing)" tree/firmware/gsp_tu10x.bin
	"$@"
	mv download "Downloads/NVIDIA (1)"
	rm -r tree
	make_tree
	make_tar --gzip
	mv download Downloads/release
	echo '<!DOCTYPE html>' >Downloads/saved.html
	echo letter | zip -q Downloads/letter.docx -

	device 0000:01:00.0 1e04
	expect 0 firmware import --json Downloads
	json '.notes == []'
	json '.installed[-1].source | test("^Downloads/NVIDIA .1.:.*firmware/gsp_tu10x.bin$")'
	has_small_files
	cmp "$(gsp_610 turing)" "$STORE/turing/gsp-610.43.03.bin"
}
add "a whole set from a folder of downloads" large_image make_run zstd -1
add_variant "the same if the image's size is not stated" \
	large_image make_within make_tar make_piped_zip

# with_holes COMMAND...: a copy of the tool learns this file's digest in place of the payload's.
with_holes() {
	mkdir tree
	echo middle | dd of=tree/file bs=8K seek=2
	truncate -s 64000 tree/file
	sed "s/$(digest "$PAYLOAD")/$(digest tree/file)/" "$TOOL" >tool
	chmod +x tool
	"$@"
	TOOL=./tool import_turing download
	cmp tree/file "$STORE/turing/payload.bin"
}
add "a file that begins and ends with a hole: tar" with_holes make_tar --sparse
add_variant "the same with bsdtar" with_holes make_bsdtar

other_release() {
	mkdir -p tree/firmware
	head -c 100000 "$(gsp_610 turing)" >tree/firmware/gsp_tu10x.bin
	make_run zstd
	import_turing download
	noted unknown-firmware :./firmware/gsp_tu10x.bin "release 610.43.03"
	noted nothing-needed download "still needed"
}
add "the installer of another release is named as that" other_release

# names_are_no_paths NAME: what the archive calls the payload.
names_are_no_paths() {
	local before

	mkdir here
	cp "$PAYLOAD" file
	tar -cPf here/download --transform "s|.*|$1|" file
	before=$(find . -type f | sort)
	(cd here && import_turing download && json '.installed[0].source | startswith("download:")')
	cmp "$PAYLOAD" "$STORE/turing/payload.bin"
	rm here/{out,err} "$STORE/turing/payload.bin"
	[ "$(find . -type f | sort)" = "$before" ]
}
add "a member's name that climbs is not a path" names_are_no_paths ../escaped
add_variant "nor is an absolute one" names_are_no_paths "$WORK/case/escaped"

odd_names() {
	cp "$PAYLOAD" "$UGLY_NAME"
	tar -cf download "$UGLY_NAME"
	import_turing download
	json '.installed[0].source == "download:" + env.UGLY_ESCAPED'

	# These formats mark a name as UTF-8, which libarchive then cannot give in our locale.
	mv "$UGLY_NAME" "données"
	for format in zip pax; do
		rm "$STORE/turing/payload.bin"
		LC_ALL=C.UTF-8 bsdtar -cf download --format=$format "données"
		import_turing download
		cmp "$PAYLOAD" "$STORE/turing/payload.bin"
	done
}
add "members' names stay text, and need not be ASCII" odd_names

# cut_short COMMAND...: early, in the middle, and near the end.
cut_short() {
	local size

	make_tree
	"$@"
	size=$(stat -c %s download)
	for size in $((size * 9 / 10)) $((size / 2)) 1000; do
		truncate -s $size download
		import_turing download
		[ "$(<err)" = "tcunlock: download: it is cut short; download it again" ]
	done
}
add "cut short: tar" cut_short make_tar
add "cut short: tar --gzip" cut_short make_tar --gzip
for option in --bzip2 --xz --zstd; do
	add_variant "cut short: tar $option" cut_short make_tar "$option"
done
add "cut short: zip" cut_short make_zip
add "cut short: .deb" cut_short make_deb -z0 -Zxz
add_variant "cut short: .rpm" cut_short make_rpm w3.zstdio
add "cut short: .run" cut_short make_run zstd

what_came_before() {
	make_tree
	tar -czf download $INSIDE/m $INSIDE/other
	truncate -s -100 download
	import_turing download
	complains "cut short"
	has_small_files
}
add "the files before the cut are still imported" what_came_before

# damaged COMMAND...: one byte, in the payload or in the archive around it.
damaged() {
	mkdir tree
	cp "$PAYLOAD" tree/file
	"$@"
	damage download $(($(stat -c %s download) - 30000))
	import_turing download
	json '.installed == [] and ([.error, .notes[].message] | join(" ") | contains("damaged"))'
}
add "damaged: tar --gzip" damaged make_tar --gzip
for option in --bzip2 --xz --zstd; do
	add_variant "damaged: tar $option" damaged make_tar "$option"
done
add "damaged: zip" damaged make_zip
add "damaged: .deb" damaged make_deb
add_variant "damaged: .run" damaged make_run zstd

late_checksum() {
	make_tree
	make_tar --zstd -b 4096
	damage download $(($(stat -c %s download) - 1))
	import_turing download
	complains "download: it is damaged"
}
add "damage that only the last checksum shows" late_checksum

damaged_member() {
	make_tree
	printf '\3757zXZ\0' >tree/a.xz
	make_tar --sort=name
	import_turing download
	json '.error == null'
	noted unreadable download:tree/a.xz "cut short"
	has_small_files
}
add "a damaged member spoils no other" damaged_member

encrypted() {
	make_tree
	"$@"
	import_turing download
	json '.error | startswith("download: it is encrypted")'
	mkdir Downloads
	mv download Downloads
	import_turing Downloads
	noted unreadable download encrypted
}
add "an encrypted zip" encrypted make_zip -P secret
add_variant "one with AES" encrypted make_bsdtar --format=zip \
	--options=zip:encryption=aes256 --passphrase=secret

# in_its_place KIND WORDS TEXT: a file with that text, under each name that it may have.
in_its_place() {
	local name names=(release.tar.gz driver.run v67-tu102-610.43.03.bin gsp_tu10x.bin)

	mkdir Downloads
	for name in "${names[@]}" unrelated; do
		printf %b "$3" >"Downloads/$name"
	done
	import_turing Downloads
	json '.notes | length == 4'
	for name in "${names[@]}"; do
		noted "$1" "$name" "$2"
	done

	zip -qr source.zip Downloads
	import_turing Downloads/unrelated source.zip
	noted "$1" unrelated "$2"
	[ "$1" = empty ] || noted "$1" source.zip:Downloads/v67-tu102-610.43.03.bin "$2"
}
add "a web page in place of the file" in_its_place web-page "web page" \
	'\n\n\n<!DOCTYPE html>\n<html lang="en">'
add_variant "an error page" in_its_place web-page "web page" \
	'\xef\xbb\xbf<HTML><title>404</title>'
add "a Git LFS pointer" in_its_place lfs-pointer "Git LFS pointer" \
	"version https://git-lfs.github.com/spec/v1\noid sha256:$(digest "$PAYLOAD")\nsize 64000\n"
add_variant "an empty file" in_its_place empty "is empty" ""

plain_but_wrong() {
	mkdir Downloads
	head -c 1000 "$PAYLOAD" >Downloads/v67-tu102-610.43.03.bin
	truncate -s 1M Downloads/zeroes.zip
	bsdtar -cf Downloads/other.7z --format=7zip -C "$FIXTURES" payload-turing.bin
	import_turing Downloads
	noted unknown-payload .bin "only 1000 of its 64000 bytes"
	noted unrecognised zeroes.zip damaged
	noted unrecognised other.7z "unpack first"
}
add "half a payload, a download of zeroes, and an archive of another kind" plain_but_wrong

run_cases
