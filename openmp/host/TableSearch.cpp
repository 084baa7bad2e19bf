#include "TableSearch.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace xteam::host {

/// The files of tables/, by name.
static constexpr std::pair<const char *, std::string_view> BuiltInTables[] = {
#include "BuiltInTables.inc"
};

static void warn(const std::string &Place, const std::string &Message) {
  std::fprintf(stderr, "xteam: warning: %s: %s; this table is not used\n",
               Place.c_str(), Message.c_str());
}

static std::optional<std::string> readFile(const std::string &Path) {
  constexpr size_t MaxBytes = size_t{4} << 20U;
  std::string Text(MaxBytes + 1, '\0');
  std::unique_ptr<FILE, int (*)(FILE *)> File(std::fopen(Path.c_str(), "rb"),
                                              std::fclose);
  if (File)
    Text.resize(std::fread(Text.data(), 1, Text.size(), File.get()));
  if (!File || std::ferror(File.get()))
    warn("XTEAM_TABLE: " + Path, std::strerror(errno));
  else if (Text.size() > MaxBytes)
    warn("XTEAM_TABLE: " + Path, "larger than 4 MiB");
  else
    return Text;
  return std::nullopt;
}

static bool isSameName(std::string_view A, std::string_view B) {
  // Not std::tolower, which depends on the program's locale.
  auto Lower = [](char C) { return C >= 'A' && C <= 'Z' ? C - 'A' + 'a' : C; };
  return std::ranges::equal(A, B, {}, Lower, Lower);
}

static std::optional<FoundTable> tableFor(std::string_view DeviceName,
                                          std::string_view Text,
                                          const std::string &Origin) {
  std::variant<LaunchTable, TableError> Parsed = LaunchTable::parse(Text);
  if (const auto *Error = std::get_if<TableError>(&Parsed))
    warn(Origin + ":" + std::to_string(Error->Line), Error->Message);
  auto *Table = std::get_if<LaunchTable>(&Parsed);
  if (!Table || !isSameName(Table->deviceName(), DeviceName))
    return std::nullopt;
  return FoundTable{std::move(*Table), Origin};
}

std::optional<FoundTable> findTable(std::string_view DeviceName,
                                    std::string_view Paths) {
  const bool NamesFiles = Paths.find_first_not_of(':') != Paths.npos;
  while (!Paths.empty()) {
    std::string Path(Paths.substr(0, Paths.find(':')));
    Paths.remove_prefix(std::min(Path.size() + 1, Paths.size()));
    if (Path.empty())
      continue;
    if (std::optional<std::string> Text = readFile(Path))
      if (auto Found = tableFor(DeviceName, *Text, Path))
        return Found;
  }
  if (NamesFiles)
    std::fprintf(stderr,
                 "xteam: warning: XTEAM_TABLE has no table for 'device %s'\n",
                 std::string(DeviceName).c_str());
  for (auto [Origin, Text] : BuiltInTables)
    if (auto Found = tableFor(DeviceName, Text, Origin))
      return Found;
  return std::nullopt;
}

} // namespace xteam::host
