#!/usr/bin/env bash
# Times each command of the harness on a small input and a large one: commands.sh REWEAVE FOLDER
set -euo pipefail

reweave=$(realpath "$1")
examples=$(realpath "$(dirname "$0")/../examples")
rm -rf "$2"
mkdir -p "$2"
cd "$2"
row='%-42s %7s %7s %7s\n'

# timed LABEL ARGS...: a failure that is found or reproduced is as good as a pass.
timed() {
  local TIMEFORMAT='%2U %2S %2R' times
  times=$({ time "$reweave" "${@:2}" >>log 2>&1 || (($? == 1)); } 2>&1)
  # shellcheck disable=SC2059,SC2086  # Three words.
  printf "$row" "$1" $times
}

# shop FILE ORDERS: a tenth as many customers, one of whom has placed half the orders.
shop() {
  sqlite3 "$1" "
    CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, city TEXT);
    CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER, amount INTEGER);
    CREATE INDEX orders_by_customer ON orders(customer_id);
    INSERT INTO customer SELECT value, 'customer ' || value, 'city ' || (value % 50) FROM generate_series(1, $2 / 10);
    INSERT INTO orders SELECT value, iif(value % 2, 1, 1 + value * 7919 % ($2 / 10)), value % 97 FROM generate_series(1, $2);"
}

# corpus FILE QUERIES
corpus() {
  printf 'statement ok\nCREATE TABLE t AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100) SELECT i FROM n\n\n' >"$1"
  seq "$2" | awk '{ printf "query I nosort\nSELECT count(*) FROM t a JOIN t b USING (i) WHERE a.i <= %d\n----\n%d\n\n", $1 % 100, $1 % 100 }' >>"$1"
}

report='SELECT city, sum(amount) FROM customer c JOIN orders ON c.id = customer_id GROUP BY city'
# shellcheck disable=SC2059
printf "$row" seconds user system wall
for orders in 400 200000; do
  shop "$orders.db" "$orders"
  timed "check, 1,000 schedules, $orders orders" check --db "$orders.db" "$report"
  "$reweave" check --db "$orders.db" --file "$examples/skewed_join.sql" --set exchange_spill=off --no-shrink --out "$orders" >>log 2>&1 || (($? == 1))
  timed "shrink a deadlock, $orders orders" shrink "$orders"/deadlock-*.json -o "small-$orders.json"
  "$reweave" run --db "$orders.db" --sim --dop 4 --set force_parallel=on --set page_rows=8 --set packet_rows=8 --record "run-$orders.json" "$report" >>log 2>&1
  timed "replay a trace of $(du -k "run-$orders.json" | cut -f 1) KB" replay "run-$orders.json"
  timed "view it" view "run-$orders.json" -o page.html
done
for count in 10 1000; do timed "props, $count cases" props --cases "$count" --seed 1 --jobs 1; done
for count in 10 10000; do
  corpus "$count.test" "$count"
  timed "slt, $count queries" slt "$count.test"
done
"$reweave" fuzz --time 4s --jobs 1 --build fast --out one >>log 2>&1
mkdir many
for copy in $(seq 200); do
  mkdir "many/$copy"
  jq --arg copy "$copy" '.identity = $copy' one/campaign.json >"many/$copy/campaign.json"
done
timed "report, 1 campaign" report one --html pages
timed "report, 200 campaigns" report many --html pages
