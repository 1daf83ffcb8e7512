// {architecture, up to bytes, {threads, most blocks, cluster}}. The first row that fits is used.
// Architecture 0 serves cards without rows of their own; 0 bytes means no limit.
// `./reproduce tune` replaces the rows of the architecture that it runs on.
{0, 16384, {256, 1, false}},
{0, 65536, {1024, 1, false}},
{0, 4194304, {256, 64, false}},
{0, 0, {256, 2048, false}},
