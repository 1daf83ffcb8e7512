#include "harness/tasks/whole.hpp"

namespace lab {
namespace {

[[maybe_unused]] const bool kRegistered = register_task<Whole>("whole");

}  // namespace
}  // namespace lab
