# Runs x86-64 Windows programs under Wine: call start_wine, and then `wine PROGRAM ARGUMENTS...`.

start_wine() {
  export WINEPREFIX=$work/wine-prefix WINEDEBUG=-all
  # Do not offer to install .NET or a browser, make menus, or wait in a debugger after a crash.
  export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
  if [ "$(uname -m)" = x86_64 ]; then
    debian_packages wine64
    wine_loader=(/usr/lib/wine/wine64)
    export WINESERVER=/usr/lib/wine/wineserver64
  else
    debian_packages qemu-user
    local programs=$work/wine/usr/lib/wine
    [ -x "$programs/emulated-server" ] || unpack_emulated_wine "$work/wine"
    wine_loader=("$programs/wine64-preloader" "$programs/wine64")
    export WINESERVER=$programs/emulated-server
  fi

  # The server and Wine's services outlive the command that starts them, and keep its streams open.
  # So start them now, with a file for their output. The trap stops only this prefix's processes.
  mkdir -p "$WINEPREFIX"
  trap '"$WINESERVER" --kill || true' EXIT
  "$WINESERVER" --persistent >"$work/wineboot.log" 2>&1
  timeout 900 "${wine_loader[@]}" wineboot >>"$work/wineboot.log" 2>&1 ||
    { cat "$work/wineboot.log"; false; }
  quietly wine winecfg -v win10
}

# CPython under Wine 8 cannot start if a standard stream is a regular file, so all three are pipes.
wine() { true | timeout 1800 "${wine_loader[@]}" "$@" 2>&1 | cat; }

# unpack_emulated_wine FOLDER: Debian's x86-64 Wine, set up to run under qemu. The system's own
# package lists and architectures stay as they are.
unpack_emulated_wine() {
  local folder=$1 apt=$1/apt
  mkdir -p "$apt/lists/partial"
  touch "$apt/status"
  local options=(-qq -oAPT::Architecture=amd64 -oAPT::Architectures=amd64 -oAcquire::Retries=3
    -oDir::State="$apt" -oDir::State::status="$apt/status" -oDir::Cache="$apt"
    -oAPT::Sandbox::User="$(id -un)")
  apt-get "${options[@]}" update
  (cd "$apt" && apt-get "${options[@]}" download \
    libc6 libgcc-s1 liblzma5 libunwind8 libwine libz-mingw-w64 wine64)
  local package
  for package in "$apt"/*.deb; do
    dpkg-deb --extract "$package" "$folder"
  done
  rm -r "$apt"

  # Installing libwine would copy zlib and mark it as one of Wine's own DLLs, at byte 64.
  local zlib=$folder/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
  cp "$folder/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$zlib"
  printf 'Wine builtin DLL' | dd of="$zlib" bs=32 seek=2 conv=sync,notrunc status=none

  # Wine starts every process through wine64-preloader, so a script of that name can add qemu.
  # Wine looks for its files beside the running program, which is the dynamic linker here.
  local programs=$folder/usr/lib/wine
  cp "$folder/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2" "$programs/ld.so"
  cat >"$programs/wine64-preloader" <<END
#!/bin/sh
WINELOADERNOEXEC=1 exec qemu-x86_64 "$programs/ld.so" \\
  --library-path "$folder/lib/x86_64-linux-gnu:$folder/usr/lib/x86_64-linux-gnu" "\$@"
END
  cat >"$programs/emulated-server" <<END
#!/bin/sh
exec "$programs/wine64-preloader" "$programs/wineserver64" "\$@"
END
  chmod +x "$programs/wine64-preloader" "$programs/emulated-server"
}
