
# Completes the names of what the cluster has, and leaves all else to the function above.
_complete_berth_with_names() {
  local words=("${COMP_WORDS[@]}") kind='' flags=() name i
  case "${COMP_CWORD} ${words[*]:1:2}" in
    '2 attach '* | '2 detach '* | '2 explain '*) kind=volume ;;
    '3 '*' list' | '3 '*' ls' | '3 '*' create' | '3 '*' register' | '3 volume apply' | '3 plugin install' | '3 plugin local') ;;
    '3 volume '* | '3 node '* | '3 snapshot '* | '3 schedule '* | '3 plugin '* | '3 class '* | '3 owner '* | '3 context '*)
      kind=${words[*]:1:1} ;;
  esac
  case ${words[*]:$((COMP_CWORD - 1)):1} in
    --volume | --from-volume) kind=volume ;;
    --use-context) kind=context ;;
    --snapshot | --from-snapshot) kind=snapshot ;;
    --node | --plugin | --class | --schedule | --owner) kind=${words[*]:$((COMP_CWORD - 1)):1} kind=${kind#--} ;;
  esac
  local typed=${words[*]:$COMP_CWORD:1}
  if [[ -z $kind || $typed == -* ]]; then
    _complete_berth
    return
  fi
  for ((i = 1; i + 1 < ${#words[@]}; i++)); do
    case ${words[*]:$i:1} in
      --cluster | --use-context) [[ $kind == context ]] || flags+=("${words[@]:$i:2}") ;;
    esac
  done
  COMPREPLY=()
  while IFS= read -r name; do
    [[ $name != "$typed"* ]] || COMPREPLY+=("$(printf %q "$name")")
  done < <(timeout 5 "${words[*]:0:1}" "$kind" list --quiet "${flags[@]}" 2>/dev/null)
}
complete -F _complete_berth_with_names -o default berth
