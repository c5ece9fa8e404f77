#compdef PROGRAM
# The program lists its own flags; anything else is a file name.
if [[ $words[CURRENT] == -* ]]; then
	compadd -- ${(f)"$(GO_FLAGS_COMPLETION=1 $words[1] "${(@)words[2,CURRENT]}" 2>/dev/null </dev/null)"}
else
	_files
fi
