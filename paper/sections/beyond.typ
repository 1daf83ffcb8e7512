= Beyond the plain sum <beyond>

The library has other reductions than the sum of a whole array. The ratios in this appendix are geometric means of cold times, and are for floats unless we say otherwise. We fixed each target before we wrote the kernel, although the exact sum and the tensor calls had prototypes.
