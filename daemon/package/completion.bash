# Bash completion for canond. It reads the installed binary's --help, so it always knows every option.
# In zsh: autoload -U bashcompinit && bashcompinit && source THIS_FILE

_canond() {
    local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]}
    local previous=${COMP_WORDS[COMP_CWORD - 1]} choices='' value=''

    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z-]+) .*/\1/p')"
    else
        # Bash splits --format=csv into three words.
        if [[ $word == = ]]; then
            word=''
        elif [[ $previous == = ]]; then
            previous=${COMP_WORDS[COMP_CWORD - 2]}
        fi
        local short long takes
        while IFS=: read -r short long takes; do
            [[ $word == -* ]] && choices+=" $long"
            [[ $previous == "$long" || $previous == "${short:-$long}" ]] && value=$takes
        done < <("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -nE 's/^  ((-[a-zA-Z]), |    )(--[a-z-]+)( ([^ ]+))?.*/\2:\3:\5/p')
        case $value in
        *'|'*) choices=${value//|/ } ;;
        PROFILE) choices='address name text' ;;
        ?*) choices='' ;;
        esac
    fi

    # With no reply, the shell offers file names.
    COMPREPLY=()
    local choice
    while read -r choice; do
        COMPREPLY+=("$choice")
    done < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _canond canond
