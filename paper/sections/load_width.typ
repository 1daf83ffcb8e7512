#import "../displays.typ": *

= Load width

We sum 1 GiB on a full grid with loads of 4, 8 or 16 bytes, and 1 to 8 of them in flight in each thread
(@load_width-in_flight). #holds("one-narrow-load-starves")[One 4-byte load at a time takes
  #e("one-narrow-load-starves") times as long as four of 16 bytes.] #holds("bytes-in-flight-decide")[The
  bytes in flight decide, not the width: four 4-byte loads take #e("bytes-in-flight-decide") times as long as
  one of 16, and the disassembly confirms that they were not merged.]
#within(number("load_width", "bypassing-l1"), 0.97, 1.03)[Bypassing L1 changes nothing.]

#plot("load_width", "in_flight", holds("bytes-in-flight-decide", below(
  number("load_width", "one-over-four-wide"),
  1.03,
)[Sixteen, in loads of any width.]))
