#import "/displays.typ": *

= The width of a load

Wide loads are often said to be faster. We sum 1 GiB with loads of 4, 8 or 16 bytes, and let each thread issue from 1 to 8 loads before it waits for them (@load_width-in_flight).

#holds("one-narrow-load-starves")[One load of 4 bytes at a time takes #e("one-narrow-load-starves") times as long as four loads of 16 bytes.]
#holds("bytes-in-flight-decide")[But what matters is the number of bytes on their way, and not the width. Four loads of 4 bytes take #e("bytes-in-flight-decide") times as long as one load of 16.
  The machine code confirms that the compiler did not merge them.]

#plot("load_width", "in_flight", holds("bytes-in-flight-decide", below(number("load_width", "one-over-four-wide"), 1.03)[Sixteen bytes are enough, in loads of any width.]))
