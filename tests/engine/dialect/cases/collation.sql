-- COLLATE beats a column, and the left beats the right.
SELECT id, c = 'abc', 'abc' = c, s = c, c = s, s = c COLLATE NOCASE, c COLLATE BINARY = s COLLATE NOCASE FROM t;
SELECT id, +c = 'ABC', CAST(c AS TEXT) = 'ABC', c || '' = 'ABC', lower(s COLLATE NOCASE) = 'ABC', s || '' = c FROM t;
SELECT id, (s COLLATE NOCASE || '') = 'ABC', s COLLATE NOCASE COLLATE BINARY = 'abc', c > 'abc', c IS 'ABC' FROM t;
SELECT id, CASE c WHEN 'ABC' THEN 1 END, CASE WHEN 1 THEN s COLLATE NOCASE END = 'abc', c BETWEEN 'A' AND 'ABD' FROM t;
SELECT id, c IN ('ABC', 'B'), 'ABC' IN (c, 'x'), s IN ('abc' COLLATE NOCASE, 'x'), s IN ('abc' COLLATE NOCASE) FROM t;
SELECT id, c IN (SELECT s FROM u), s IN (SELECT c FROM t), s || '' IN (SELECT c FROM t),
  s IN (SELECT s COLLATE NOCASE FROM u) FROM t;
SELECT (SELECT c FROM t WHERE id = 1) = 'ABC', (SELECT c COLLATE NOCASE FROM t WHERE id = 1) = 'ABC';
SELECT id, nullif(c, 'abc'), nullif('abc', c), max(c, 'ABCA'), min('B', c, 'abz') FROM t;
SELECT v, w = 'b', w < 'b ' FROM u;

-- Joins, indexes, groups and orders.
SELECT id FROM t WHERE c = 'aBc';
SELECT id FROM t WHERE c = 'abc' COLLATE BINARY;
SELECT id FROM t WHERE s COLLATE NOCASE = 'abc';
SELECT t.id, u.v FROM t JOIN u ON t.c = u.s;
SELECT t.id, u.v FROM t JOIN u ON u.s = t.c;
SELECT t.id, u.v FROM t JOIN u ON u.w = t.c;
SELECT lower(c), count(*) FROM t GROUP BY c;
SELECT lower(s), count(*) FROM t GROUP BY s COLLATE NOCASE;
SELECT c, count(*) FROM t GROUP BY 1 COLLATE BINARY;
SELECT count(DISTINCT c), count(DISTINCT s), count(DISTINCT s COLLATE NOCASE), max(c), max(+c), max(c || '') FROM t;
SELECT count(*) FROM (SELECT DISTINCT c FROM t);
SELECT count(*) FROM (SELECT DISTINCT c, c COLLATE RTRIM FROM t);
SELECT id FROM t ORDER BY c, id DESC;
SELECT id, s AS x FROM t ORDER BY x COLLATE NOCASE DESC, 1;
SELECT id, c FROM t ORDER BY 2 COLLATE BINARY;
SELECT id, rank() OVER (ORDER BY c), count(*) OVER (PARTITION BY c) FROM t;
SELECT max(upper(c)) = c FROM t GROUP BY id ORDER BY rank() OVER (ORDER BY id);

-- A derived column keeps its collation, but no longer as an explicit one.
SELECT x = 'ABC', y = 'ABC', s = y, z = x FROM (SELECT c AS x, s COLLATE NOCASE AS y, s, s || '' AS z FROM t);
SELECT x FROM renamed WHERE y = 'abc';
SELECT count(*) FROM (SELECT c FROM t UNION SELECT s FROM t);
SELECT count(*) FROM (SELECT s FROM t UNION SELECT c FROM t);
SELECT count(*) FROM (SELECT 'aBc' UNION SELECT c FROM t);
SELECT count(*) FROM (SELECT c FROM t EXCEPT SELECT 'ABD');
SELECT c, id FROM t UNION ALL SELECT s, v FROM u ORDER BY 1, 2;
SELECT s, id FROM t UNION SELECT s, v FROM u ORDER BY 1 COLLATE NOCASE, 2;
SELECT r FROM t UNION SELECT 77 ORDER BY 1 COLLATE NOCASE;
SELECT r, (s COLLATE NOCASE) || '' FROM t WHERE 0 UNION SELECT 77, 'x' ORDER BY (s COLLATE NOCASE) || '';
SELECT 0, 'B' UNION SELECT 0, c FROM t WHERE id = 1 ORDER BY 1 COLLATE NOCASE, 2;
SELECT count(*) FROM (SELECT lead(id) OVER (), max(s) OVER () FROM t WHERE 0 UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT max(id) OVER (), max(s) OVER (ORDER BY id) FROM t WHERE 0 UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT max(id) OVER (ORDER BY id), max(s) OVER (ORDER BY id ASC) FROM t WHERE 0 UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT max(id) OVER (ORDER BY id), max(s) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t WHERE 0
  UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT rank() OVER (ORDER BY id), max(s) OVER (ORDER BY id) FROM t WHERE 0 UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT row_number() OVER (ORDER BY id), max(s) OVER (ORDER BY id) FROM t WHERE 0 UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT row_number() OVER (ORDER BY id), lag(s) OVER (ORDER BY id) FROM t WHERE 0 UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT lag(id) OVER (ORDER BY id), lead(s) OVER (ORDER BY id) FROM t WHERE 0 UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT max(id) OVER (ORDER BY id), max(s) OVER (ORDER BY id GROUPS UNBOUNDED PRECEDING) FROM t WHERE 0
  UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT max(id) OVER (ORDER BY (SELECT NULL)), max(s) OVER (ORDER BY (SELECT NULL)) FROM t WHERE 0
  UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT max(id) OVER (PARTITION BY i + 1), max(s) OVER (PARTITION BY i + 1) FROM t WHERE 0
  UNION SELECT 1, c FROM t);
SELECT count(*) FROM (SELECT max(s), sum(1) OVER () FROM t WHERE 0 UNION SELECT c, 1 FROM t ORDER BY 2 LIMIT 99);
SELECT count(*) FROM (SELECT max(s), sum(1) OVER () FROM t WHERE 0 UNION SELECT c, 1 FROM t ORDER BY 2 COLLATE RTRIM LIMIT 99);
SELECT count(*) FROM (SELECT lead(id) OVER (), max(s) OVER () FROM t WHERE 0 UNION SELECT 1, c FROM t ORDER BY 1 LIMIT 99);
SELECT id, count(*) OVER (), upper(max(c) OVER (PARTITION BY id)) = c, max(upper(c)) OVER (PARTITION BY id) = c FROM t;
SELECT id, max(upper(c)) OVER (PARTITION BY id) = c, count(*) OVER () FROM t;
