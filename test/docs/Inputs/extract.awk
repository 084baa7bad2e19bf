# Writes each code block of a known language to <page>-<line>.<extension>.
# A second word after the language, as in "cpp fragment", leaves a block out.
BEGIN {
  extension["```c"] = "c"
  extension["```cpp"] = extension["```c++"] = "cpp"
  extension["```cuda"] = "cu"
  extension["```fortran"] = "f90"
}
$1 ~ /^```/ {
  page = FILENAME
  gsub(/.*\/|\.md$/, "", page)
  file = NF == 1 && $1 in extension ? page "-" FNR "." extension[$1] : ""
  next
}
file { print > file }
