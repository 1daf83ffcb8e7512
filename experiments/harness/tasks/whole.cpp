#include "harness/tasks/whole.hpp"

namespace lab {
namespace {

[[maybe_unused]] const bool kHasWhole = register_task<Whole>("whole");

}  // namespace
}  // namespace lab
