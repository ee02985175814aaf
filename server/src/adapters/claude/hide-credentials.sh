# Claude Code runs this in the shell before each Bash command. Its own scrubbing refuses to start
# without bubblewrap, which a fresh machine lacks.
unset CLAUDE_CODE_OAUTH_TOKEN $(env | sed -n 's/^\(ANTHROPIC_[A-Za-z0-9_]*\)=.*/\1/p')
