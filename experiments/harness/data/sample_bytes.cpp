#include <cstdlib>

#include "harness/data/inputs.hpp"

namespace lab {

std::vector<std::uint8_t> sample_bytes(std::size_t n) {
  // With 128 bytes of state this is rand(), without its lock and its shared state.
  alignas(std::int32_t) std::array<char, 128> state{};
  random_data generator{};
  initstate_r(1, state.data(), state.size(), &generator);
  std::vector<std::uint8_t> bytes(n);
  for (std::uint8_t& byte : bytes) {
    std::int32_t value = 0;
    random_r(&generator, &value);
    byte = static_cast<std::uint8_t>(value);
  }
  return bytes;
}

}  // namespace lab
