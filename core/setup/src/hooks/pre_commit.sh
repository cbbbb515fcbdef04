[ -d "$project" ] || exit 0
if ! find_fallow "$project"; then
  echo "fallow: WARNING: this commit was NOT audited, because fallow is not installed." >&2
  exit 0
fi
status=0
run_fallow audit --staged --gate-marker pre-commit --format human --root "$project" </dev/null || status=$?
case $status in
  0) ;;
  1) echo "fallow: commit stopped. Fix the findings above, or skip the audit with git commit --no-verify." >&2; exit 1 ;;
  *) echo "fallow: WARNING: this commit was NOT audited, because the audit could not run (exit $status)." >&2 ;;
esac
