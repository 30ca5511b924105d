# The system's libraries that the protocol uses, each with the oldest version that the code is written for.
include_guard()

find_package(PkgConfig REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson>=1.7.13) # For cJSON_ParseWithLength.
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle>=3.4) # Its base64 takes text as char.
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib>=1.2.9) # For crc32_z.
