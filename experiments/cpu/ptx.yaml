# What each statement of inline PTX does, in C++. A thread that reaches any other fails.
"": ""
"abs.f32 %0, %0;": "%0 = std::fabs(%0);"
"add.rn.f32 %0, %0, %1;": "%0 += %1;"
"sub.rn.f32 %0, %0, %1;": "%0 -= %1;"
"mul.rn.f32 %0, %0, %1;": "%0 *= %1;"
"min.f32 %0, %0, %1;": "%0 = std::fmin(%0, %1);"
"max.f32 %0, %0, %1;": "%0 = std::fmax(%0, %1);"
"min.NaN.f32 %0, %0, %1;": "%0 = std::isunordered(%0, %1) ? NAN : std::fmin(%0, %1);"
"max.NaN.f32 %0, %0, %1;": "%0 = std::isunordered(%0, %1) ? NAN : std::fmax(%0, %1);"
"lg2.approx.ftz.f32 %0, %0;": "%0 = std::log2(%0);"
"sqrt.rn.f32 %0, %0;": "%0 = std::sqrt(%0);"
"rcp.approx.ftz.f32 %0, %0;": "%0 = 1 / %0;"
"ex2.approx.ftz.f32 %0, %0;": "%0 = std::exp2(%0);"
"fma.rn.f32 %0, %1, %2, %0;": "%0 = std::fma(%1, %2, %0);"
"cvt.f64.f32 %0, %1;": "%0 = %1;"
"cvt.rn.f32.f64 %0, %1;": "%0 = %1;"
"rem.u32 %0, %1, %2;": "%0 = %1 % %2;"
"mov.u64 %0, %%globaltimer;": "%0 = ::cpu::nanoseconds();"

# The loops of the work_equivalence study.
"fma.rn.f32 %0, %1, %1, %0;": "%0 = std::fma(%1, %1, %0);"
"mad.lo.u32 %0, %1, %2, %0;": "%0 += %1 * %2;"
"add.u32 %0, %0, %2; add.u32 %0, %0, %1; add.u32 %1, %1, %3;": "%0 += %2 + %1; %1 += %3;"
"{ .reg .u32 t; add.u32 t, %1, %2; mad.lo.u32 %0, %1, t, %0; }":
  '%0 += %1 * (%1 + %2); ::cpu::observe("multiply");'
"{ .reg .pred p; setp.eq.s32 p, %2, %3; @p st.global.u32 [%0], %1; }":
  "if (int(%2) == %3) *%0 = %1;"

# The library's loads, slots and tickets.
"prefetch.L2 [%0];": "static_cast<void>(*static_cast<const volatile char*>(%0));"
"createpolicy.fractional.L2::evict_first.b64 %0;": "%0 = 0;"
"createpolicy.fractional.L2::evict_unchanged.b64 %0;": "%0 = 0;"
"ld.global.nc.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;":
  "%0 = %4->x; %1 = %4->y; %2 = %4->z; %3 = %4->w;"
"st.REDUCTION_LAB_RELAXED.global.v2.u64 [%0], {%1, %2};": "*%0 = {%1, %2};"
"ld.REDUCTION_LAB_RELAXED.global.v2.u64 {%0, %1}, [%2];":
  "%0 = %2->bits; ::cpu::poll(); %1 = %2->sealed_bits;"
"{ .reg .pred first; setp.eq.u32 first, %1, 0; @first atom.global.add.u64 %0, [%2], %3; }":
  "%0 = %1 == 0 ? atomicAdd(%2, %3) : 0;"

# The tensor_cores study. Its second matrix is all ones, and this holds only for that.
"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};":
  'if (%6 != 0x3c003c00) ::cpu::unsupported("the second matrix is not all ones");
  const auto of_row = [](unsigned bits) { __half2 two; std::memcpy(&two, &bits, sizeof(two));
  float sum = __half2float(two.x) + __half2float(two.y);
  sum += __shfl_xor_sync(~0U, sum, 1); return sum + __shfl_xor_sync(~0U, sum, 2); };
  const float top = of_row(%4), bottom = of_row(%5); %0 += top; %1 += top; %2 += bottom; %3 += bottom;'
