# Turns a page's blocks of IR and of printer output into FileCheck's lines.
/^```(llvm|text)$/,/^```$/ {
  /^```/d
  s/ +;.*//
  s/\.\.\./{{.*}}/g
  s/%[0-9]+/%{{[0-9]+}}/g
  /^(after|kernel) /s/^/CHECK-LABEL: /p
  /^CHECK/!s/^/CHECK: /p
}
