#include "nnue/network.hpp"

#include <bit>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "support/crc32.hpp"
#include "support/paths.hpp"

namespace gamechest {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Header {
  char magic[8];
  std::uint32_t version;
  char id[24];
  std::uint32_t width;
  std::uint32_t phases;
  std::uint32_t checksum;  // Of the weights.
};

// What is wrong with the file, or nothing once `bytes` are filled from it.
const char* fault_in(std::ifstream& file, std::string_view id, WeightsShape shape,
                     std::span<std::uint8_t> bytes) {
  if (!file) return "can't be opened";
  Header header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (!file || std::memcmp(header.magic, "GCNNUE\n", 8) != 0) return "is not a file of weights";
  if (header.version != kNetworkVersion || header.width != shape.width ||
      header.phases != shape.phases) {
    return "is for another version of the network";
  }
  const std::string_view padded(header.id, sizeof header.id);
  if (padded.substr(0, padded.find('\0')) != id) return "belongs to another game";
  file.read(reinterpret_cast<char*>(bytes.data()), std::streamsize(bytes.size()));
  if (!file) return "is cut short";
  if (file.peek() != EOF) return "has bytes after its end";
  return crc32(bytes) == header.checksum ? nullptr : "is damaged: its checksum is wrong";
}

}  // namespace

void read_weights(const std::string& path, std::string_view id, WeightsShape shape,
                  std::span<std::uint8_t> bytes) {
  std::ifstream file(path_named(path), std::ios::binary);
  if (const char* fault = fault_in(file, id, shape, bytes)) {
    throw std::invalid_argument("the weights file " + path + " " + fault +
                                ". Install gamechest again, or check GAMECHEST_NETWORKS");
  }
}

std::shared_ptr<const Network> read_network(const std::string& folder, std::string_view id,
                                            int phases) {
  const auto network = std::make_shared<Network>(phases);
  read_weights(
      folder + "/" + std::string(id) + ".nnue", id, {kWidth, std::uint32_t(phases)},
      {reinterpret_cast<std::uint8_t*>(network->data()), network->size() * sizeof(PhaseWeights)});
  return network;
}

}  // namespace gamechest
