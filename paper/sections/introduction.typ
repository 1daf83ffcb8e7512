#import "/displays.typ": *

= Introduction

Summing an array is the first parallel algorithm that most CUDA programmers optimise. The usual guide is still Mark Harris's
slides of 2007 #cite-as("harris"), together with the sample programs that grew from them #cite-as("samples").

Programmers who worked through those samples have asked questions in public, and the answers are still read. One asked which half of an optimisation
made it faster #cite-as("qa-modulo"). Another asked whether a thread may return before a barrier #cite-as("qa-return"). Others asked why more threads took
longer #cite-as("qa-work"), why one launch beat two #cite-as("forum-fence"), and why small blocks won #cite-as("forum-block"). Each answer names a cause, but few of
them test it. The hardware has also changed under all of them. We add three later sources: a textbook #cite-as("pmpp"), a study of sums whose bits repeat #cite-as("shanmugavelu"),
and a study of reduction on tensor cores #cite-as("dakkak").

This paper asks three questions. Which of the published results come back on a GPU of today? Why do the others not? And how fast can a
reduction be now? To find a cause, we compare two kernels that differ in one idea. Where we can, we confirm the cause with a hardware counter or
with the machine code.

Our results are about the GPUs that we measured. They do not show that a source was wrong about its own hardware. @artifact says how to repeat them, and how to add a study.
