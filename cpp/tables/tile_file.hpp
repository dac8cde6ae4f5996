// The file of one ring. docs/tables.md gives the format.
#pragma once

#include <stdexcept>

#include "support/control.hpp"
#include "tables/page_codec.hpp"
#include "tables/table_rules.hpp"

namespace gamechest {

inline constexpr int kTableFormatVersion = 1;

struct TableError : std::runtime_error {
  using runtime_error::runtime_error;
};

// A file's bytes are not what was written for its ring.
struct DamagedTable : TableError {
  using TableError::TableError;
};

// Both stored sheets' pages, the first sheet's first.
Bytes ring_file_bytes(const TableRules& rules, RingId ring, int longest,
                      const std::vector<PageStreams<Bytes>>& pages);

// A view of a file's bytes. Whatever they are, it reads them safely or throws DamagedTable.
class RingFile {
 public:
  // Checks the header.
  RingFile(const TableRules& rules, RingId ring, ByteView bytes);

  // The most moves in any win or loss of the ring.
  int longest() const { return longest_; }

  // Checks the page's checksum.
  PageStreams<ByteView> page(SheetId sheet, std::size_t page) const;

  void check_every_page(const Control& control) const;

 private:
  struct Page {
    ByteView bytes;
    std::size_t outcome_bytes;
    std::uint32_t checksum;
  };

  PageStreams<ByteView> checked(const Page& page) const;

  RingId ring_;
  int longest_;
  std::size_t pages_in_first_sheet_;
  std::vector<Page> pages_;
};

}  // namespace gamechest
