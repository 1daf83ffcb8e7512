cores: 2
scheduler: greedy
# After a kill, the same command carries on. File locks guard the card, the build and the run.
nolock: true
rerun-incomplete: true
keep-going: true
