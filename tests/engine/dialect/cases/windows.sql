SELECT id, row_number() OVER (ORDER BY id DESC), rank() OVER (ORDER BY i), dense_rank() OVER (ORDER BY i DESC NULLS FIRST) FROM t;
SELECT row_number() OVER (), rank() OVER (), count(*) OVER () FROM t;
SELECT row_number() OVER (ORDER BY (SELECT NULL)), rank() OVER (PARTITION BY 1 ORDER BY 2) FROM t;
SELECT id, sum(id) OVER (ORDER BY i), sum(id) OVER (PARTITION BY i), avg(r) OVER (PARTITION BY i > 1 ORDER BY id) FROM t;
SELECT id, lag(s) OVER w, lead(i, 2) OVER w, lag(i, 1, 'none') OVER w, lead(r, 0) OVER w, lag(i, 100, id) OVER w
FROM t WINDOW w AS (ORDER BY id);
SELECT id, sum(i) OVER (w ROWS 1 PRECEDING), min(s) OVER (w ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING),
  count(*) OVER (w ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING),
  total(r) OVER (w ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING), max(i) OVER (w ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING),
  group_concat(id, '') OVER (w ROWS BETWEEN CURRENT ROW AND 1 + 1 FOLLOWING EXCLUDE NO OTHERS)
FROM t WINDOW w AS (ORDER BY id);
SELECT id, count(*) OVER (ORDER BY i RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING),
  sum(id) OVER (ORDER BY i GROUPS CURRENT ROW), sum(id) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM t;
SELECT id, sum(id) FILTER (WHERE i = 2) OVER b FROM t WINDOW a AS (PARTITION BY i > 0), b AS (a ORDER BY id);
SELECT i, sum(count(*)) OVER (ORDER BY i), rank() OVER (ORDER BY max(id)) FROM t GROUP BY i HAVING i <> 1;
SELECT sum(sum(i)) OVER () FROM t;
SELECT id FROM t ORDER BY row_number() OVER (ORDER BY s, id) DESC LIMIT 3;
SELECT id, rank() OVER (ORDER BY i) AS place FROM t ORDER BY -place, id;
SELECT DISTINCT count(*) OVER (PARTITION BY i) FROM t;
SELECT id, rank() OVER (ORDER BY (SELECT sum(v) FROM u WHERE u.i = t.i)) IN (SELECT i FROM u) FROM t;
SELECT * FROM (SELECT id, i, row_number() OVER (PARTITION BY i ORDER BY id DESC) AS n FROM t) WHERE n = 1 AND id > 2;
SELECT i, count(*) OVER () FROM empty;
SELECT id, -- In some versions, a window's `group_concat` of empty text gives a zero byte.
  group_concat('', '') OVER (ORDER BY id), group_concat(iif(id > 2, 'a', ''), '') OVER (ORDER BY id) FROM t;
