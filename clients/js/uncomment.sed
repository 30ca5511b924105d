# Takes the comments out of the SDK's files, which a page would otherwise fetch. Each line keeps its number, so that an
# error still points into the source. Run it with sed -E. tests/js/served.test.js checks that no code is changed.
s#/\*\* ([^*]|\*[^/])* \*/ ?##g
s#^ *(//.*|/\*\*( .*)?|\*/|\*( .*)?)?$##
