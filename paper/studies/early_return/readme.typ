#import "/markdown.typ": *

A forum answer found that returning, in place of waiting, made a kernel #theirs("early-return-faster") times as fast on a Tesla K20c.
On about as many SMs as a K20c has, we measure #s("early-return-faster") (#grade("early-return-faster")).
But the answer's kernel has undefined behaviour, because it has barriers inside a branch.
A kernel without that fault becomes #n("early_return", "packed-gain") times as fast on the whole GPU.
#explanation("early_return")
