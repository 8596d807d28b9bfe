# How Windrow's JVM is started, from a checkout and from an installation alike.
# The caller sets jar.
# shellcheck shell=bash disable=SC2154

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
classes=${jar%.jar}.jsa
command -v "$java" >/dev/null || { echo "windrow: It needs Java 17 or later. Put java on the PATH, or set JAVA_HOME." >&2 && exit 1; }

# Java reads file names in the locale's encoding, and partition names need not be ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  '' | C | POSIX) export LC_ALL=C.UTF-8 ;;
esac

options=(-XX:MaxRAMPercentage=50 -XX:-UsePerfData)
# The codecs load native code, and Kafka calls sun.misc.Unsafe. From Java 24 on, the JVM
# warns of both unless it is told that they are meant. Java 17 takes the same two options.
options+=(--enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow)
# By default this collector grows the heap by gigabytes, to spend under 1% of the time on garbage.
[[ ${JAVA_OPTS:-}${JAVA_TOOL_OPTIONS:-} == *Use*GC* ]] || options+=(-XX:+UseParallelGC -XX:GCTimeRatio=9)
# A run is seconds long, and the optimizing compiler would spend as many on code that is done by
# then. These keep it to the loops that stay hot, and to small methods within them.
options+=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=20000
  -XX:Tier4CompileThreshold=100000 -XX:Tier4BackEdgeThreshold=200000
  -XX:FreqInlineSize=120 -XX:InlineSmallCode=1000)
if grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then options+=(-XX:+UseTransparentHugePages); fi

lacks_archive() {
  [[ -w ${jar%/*} && $jar -nt $classes.tried ]]
}

# Archives the classes that a run loads, which saves a second of every start. It may fail unseen.
archive_classes() {
  local scratch=$classes.new
  rm -rf "$classes" "$scratch"
  mkdir "$scratch"
  if "$java" "${options[@]}" -XX:TieredStopAtLevel=1 "-XX:ArchiveClassesAtExit=$scratch/classes" \
    -cp "$jar" dev.windrow.cli.ClassArchiveTraining "$scratch/table" >/dev/null 2>&1 </dev/null; then
    mv -f "$scratch/classes" "$classes" 2>/dev/null || true
  fi
  rm -rf "$scratch"
  touch "$classes.tried"
}

# Runs a function in one process at a time, since services often start together.
exclusively() {
  (
    if command -v flock >/dev/null; then flock 9; fi
    "$1"
  ) 9>"${jar%.jar}.lock"
}

# Whether the command rewrites or searches a local table of at most 1 GiB and 10,000 files. That ends
# before the optimizing compiler has repaid the profiling which it needs.
is_short_run() {
  [[ ${1:-} == cluster || ${1:-} == compact || (${1:-} == read && " $*" == *' --where'*) ]] || return 1
  local word
  for word; do
    if [[ -d $word/.hoodie ]]; then
      awk '$1 > 1048576 || NR > 10000 { exit 1 }' < <(du -akl -- "$word/" 2>/dev/null)
      return
    fi
  done
  return 1
}

launch() {
  if is_short_run "$@"; then options+=(-XX:TieredStopAtLevel=1); fi
  if [[ $classes -nt $jar ]]; then options+=("-XX:SharedArchiveFile=$classes" '-Xlog:cds*=off'); fi
  set -f
  local classpath=$jar entry entries
  IFS=: read -ra entries <<<"${WINDROW_CLASSPATH:-}"
  for entry in ${entries[@]+"${entries[@]}"}; do
    [[ -n $entry ]] || continue
    # Java would pass over it in silence.
    [[ -e ${entry%'*'} ]] || { echo "windrow: WINDROW_CLASSPATH names $entry, which does not exist." >&2 && exit 2; }
    classpath+=:$entry
  done
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
  exec "$java" "${options[@]}" ${JAVA_OPTS:-} -cp "$classpath" dev.windrow.cli.Windrow "$@"
}
