#include "harness/driver/python_kernel.hpp"

int main(int count, char** words) { return reduction_lab_main(count, words, nullptr); }
