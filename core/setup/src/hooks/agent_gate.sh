# Exit 2 blocks the tool call and hands stderr to the agent. Exit 1 lets it pass, with a warning.
call=$(cat)
case $call in *git*commit* | *git*push*) ;; *) exit 0 ;; esac
warn() { echo "fallow: WARNING: this command was NOT audited, because $1." >&2; }

top=$(git rev-parse --show-toplevel 2>/dev/null) || top=.
if ! find_fallow "$top/$project"; then
  is_project "$top/$project" || exit 0
  warn "fallow is not installed"
  exit 1
fi
audits=$(printf '%s' "$call" | run_fallow hooks match --format human) || { warn "fallow could not read the call"; exit 1; }

result=0
while read -r change folder; do
  case $change in
    staged) set -- --staged ;;
    uncommitted) set -- --base HEAD ;;
    branch) set -- ;;
    *) continue ;;
  esac
  top=$(git -C "$folder" rev-parse --show-toplevel 2>/dev/null || git rev-parse --show-toplevel 2>/dev/null) || continue
  is_project "$top/$project" || continue
  status=0
  report=$(run_fallow audit "$@" --gate-marker agent --format human --root "$top/$project" 2>&1 </dev/null) || status=$?
  [ "$status" = 0 ] && continue
  printf '%s\n' "$report" >&2
  if [ "$status" = 1 ]; then
    echo "fallow: command blocked. Fix the findings above, then run it again." >&2
    exit 2
  fi
  warn "the audit could not run (exit $status)"
  result=1
done <<AUDITS
$audits
AUDITS
exit "$result"
