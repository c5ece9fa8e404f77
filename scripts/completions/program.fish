# The program lists its own flags; anything else is a file name.
complete --command PROGRAM \
    --condition 'string match --quiet -- "-*" (commandline --current-token)' \
    --arguments '(env GO_FLAGS_COMPLETION=1 (commandline --tokenize --current-process --cut-at-cursor) (commandline --current-token) 2>/dev/null </dev/null)'
