cores: all
scheduler: greedy
# After a kill, the same command carries on. File locks guard the card, the build and the paper.
nolock: true
rerun-incomplete: true
keep-going: true
# Files are named by what they are made from, so an edit to a rule is no reason to make one again.
rerun-triggers: [mtime]
