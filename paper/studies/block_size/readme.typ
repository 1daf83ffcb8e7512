#import "/markdown.typ": *

We timed the kernel of one forum answer that says so. Blocks of 128 threads are #e("smaller-blocks-faster") times as fast as blocks of 1024.
#explanation("block_size")
