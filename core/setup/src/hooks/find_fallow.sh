# Sets up `run_fallow` for the project in folder $1. It never downloads: the registry's `fallow` is another program.
find_fallow() {
  # A linked worktree may have no install of its own.
  for dir in "$1" "$(git rev-parse --git-common-dir 2>/dev/null)/../$project"; do
    dir=$(CDPATH='' cd -- "$dir" 2>/dev/null && pwd -P) || continue
    while :; do
      script=$dir/node_modules/fallow/npm/bin/fallow.js
      if [ -f "$script" ]; then
        run_fallow() { node "$script" "$@"; }
        return 0
      elif [ -f "$dir/.pnp.cjs" ]; then
        script=$(yarn --cwd "$1" bin fallow 2>/dev/null || yarn --cwd "$dir" bin fallow 2>/dev/null) || break
        run_fallow() { yarn node "$script" "$@"; }
        case $script in */npm/bin/fallow.js) return 0 ;; esac
      fi
      [ -n "${dir%/*}" ] || break
      dir=${dir%/*}
    done
  done
  run_fallow() { fallow "$@"; }
  run_fallow hooks match </dev/null >/dev/null 2>&1
}
