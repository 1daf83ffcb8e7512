#import "/displays.typ": *

= Accuracy

Speed should not cost accuracy. We compare each float kernel's sum with the exact sum, and take the root mean square of its error over 32 inputs. We do that for uniform data, for data of widely varying size, and for data that nearly cancel.

#holds("tuned-as-accurate-as-cub")[Our library's error is typically #n("accuracy", "typical-error-over-cub") times CUB's, and at worst #e("tuned-as-accurate-as-cub") times] (@accuracy-uniform).
It combines its blocks in double precision, which probably explains its smaller error at large sizes. #holds("tuned-bits-repeat")[Its bits repeat from call to call, and those of a kernel that ends with atomic additions do not.]

#above(number("accuracy", "cancelling-gain"), 10)[On $2^25$ values that nearly cancel, CUB's error is #n("accuracy", "cancelling-gain") times that of compensated addition.]
#holds("accuracy-is-free")[Compensated addition takes #e("accuracy-is-free") times as long as plain floats in the same kernel, and adding in doubles takes #e("accuracy-is-free", check: 1) times as long.]
We infer that the extra arithmetic hides behind the loads. A GPU with slow double precision may not hide it.

#plot("accuracy", "uniform", holds("tuned-as-accurate-as-cub")[It hardly grows at all for a tree. The line for compensated addition lies under that for doubles.])
