// {architecture, up to bytes, {threads, most blocks, cluster}}. The first row that fits is used.
// Architecture 0 serves cards without rows of their own; 0 bytes means no limit.
// `./reproduce tune` replaces the rows of the architecture that it runs on.
{0, 16384, {256, 1, false}},
{0, 4194304, {256, 256, false}},
{0, 0, {256, 4096, false}},
{90, 16384, {256, 1, false}},
{90, 65536, {1024, 1, false}},
{90, 262144, {512, 8, true}},
{90, 16777216, {512, 256, false}},
{90, 0, {512, 8192, false}},
