#include "support/isa.hpp"

#include <atomic>
#include <stdexcept>
#include <string>

namespace gamechest {
namespace {

std::atomic<Isa> chosen_isa = supported_isas().back();

}  // namespace

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas = {Isa::kPlain};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2")) {
    return isas;
  }
  isas.push_back(Isa::kAvx2);
#ifdef GAMECHEST_EMULATE_AVX512
  isas.push_back(Isa::kAvx512);
#else
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
      __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vnni")) {
    isas.push_back(Isa::kAvx512);
  }
#endif
#endif
  return isas;
}

void require_baseline_instructions() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("popcnt")) {
    throw std::runtime_error(
        "gamechest needs the POPCNT instruction, and this processor lacks it. A virtual machine "
        "may be hiding it: give that the host's processor type, as with QEMU's -cpu host");
  }
#endif
}

Isa active_isa() { return chosen_isa.load(std::memory_order_relaxed); }

std::string_view isa_name(Isa isa) {
  return isa == Isa::kAvx512 ? "avx512" : isa == Isa::kAvx2 ? "avx2" : "plain";
}

void use_isa(std::string_view name) {
  std::string choices;
  for (const Isa isa : supported_isas()) {
    if (name == isa_name(isa)) return chosen_isa.store(isa);
    choices += (choices.empty() ? "" : ", ") + std::string(isa_name(isa));
  }
  throw std::invalid_argument("the instruction set '" + std::string(name) +
                              "' is not one that this processor runs: " + choices);
}

}  // namespace gamechest
