-- Comparisons convert by the affinities of both sides.
SELECT id, i = '2', '2' = i, s = 1, s = 2.0, r = '2', n = '2.5', b = 1, b = '2', b = 2, +i = '2', +s = 1 FROM t;
SELECT id, i = s, s = i, s = b, i = b, n = s, r < s, s < 2, i < 'a', b > 5, i IS '2', s IS 10, (i) = '2' FROM t;
SELECT id, CAST(i AS TEXT) = 2, CAST(s AS INTEGER) = '1', CAST(s AS BLOB) = s, CAST(b AS NUMERIC) = '2' FROM t;
SELECT id, i + 0 = '2', s || '' = 1, coalesce(i, 0) = '2', i COLLATE NOCASE = '2', likely(i) = '2' FROM t;
SELECT id, i BETWEEN '1' AND '2', s BETWEEN 1 AND 2, '2' BETWEEN i AND r, CASE i WHEN '2' THEN 1 WHEN s THEN 2 END FROM t;
SELECT id FROM t WHERE i = '2';
SELECT id FROM t WHERE s > 1;
SELECT id FROM t WHERE id = '3' OR id = 4.0 OR id > 7.5;
SELECT id FROM t WHERE i < 'a';
SELECT t.id, u.v FROM t JOIN u ON t.i = u.s;
SELECT t.id, u.v FROM t JOIN u ON t.b = u.i;
SELECT t.id, u.v FROM t JOIN u ON t.b = u.s;
SELECT t.id, u.v FROM t JOIN u ON t.r = u.i;

-- A list lends no affinity, and a subquery does.
SELECT id, i IN ('1', '2'), s IN (1, 10), '2' IN (i, 5), 1 IN (s), b IN ('1', 2), r IN ('2', 10), s IN (i, r) FROM t;
SELECT id, i IN (SELECT s FROM u), s IN (SELECT i FROM u), b IN (SELECT i FROM u), s IN (SELECT +i FROM u) FROM t;
SELECT '1' IN (SELECT i FROM u), 1 IN (SELECT s FROM u), '1' = (SELECT min(i) FROM u), '1' = (SELECT i FROM u ORDER BY v LIMIT 1 OFFSET 1);
SELECT '7' IN (SELECT 1 UNION SELECT i FROM u), '7' IN (SELECT i FROM u UNION SELECT 1);

-- Derived tables and views pass affinity on.
SELECT x = '2', y = '2', z = 1, z = w FROM (SELECT i AS x, i + 0 AS y, s AS z, i * 1 AS w FROM t);
SELECT id FROM positive WHERE i = '2' AND joined <> 2.0;
SELECT i = '2', max(i) = '2' FROM t GROUP BY i;
SELECT 1 UNION SELECT '1' UNION SELECT 1.5 UNION SELECT NULL UNION SELECT x'31';
SELECT i FROM t INTERSECT SELECT s FROM u;

-- CAST takes any type name.
SELECT CAST(s AS INT), CAST(s AS VARCHAR(1)), CAST(s AS DOUBLE PRECISION), CAST(s AS DECIMAL(10, 2)), CAST(s AS DATE),
  CAST(r AS POINT), CAST(i AS BLOB), CAST(s AS), CAST(r AS "text") FROM t;
SELECT id FROM t WHERE s;
SELECT id, NOT b, b AND 1, CASE WHEN r THEN 'y' ELSE 'n' END, iif(s, 1, 2.5) FROM t;

-- A derived table reads an integer as a real where the first arm is REAL.
SELECT sum(r / 2) FROM (SELECT r FROM t WHERE id = 1 UNION ALL SELECT 3);
SELECT * FROM (SELECT 'each', r FROM t UNION ALL SELECT 'all', count(*) FROM t) ORDER BY 1, 2;

-- A subquery after IN rounds an integer under REAL affinity, where = and a list do not.
SELECT r IN (SELECT +i), i + 0 IN (SELECT r), r IN (SELECT i || ''), r IN (SELECT i), r = +i, r IN (+i, 1, 2), (r, 1) IN (SELECT +i, 1)
  FROM (SELECT CAST(9007199254740992 AS REAL) AS r, CAST(9007199254740993 AS INTEGER) AS i);
SELECT 9007199254740993 IN (SELECT 9007199254740993 UNION ALL SELECT CAST(1 AS REAL)),
  (SELECT 9007199254740993 UNION ALL SELECT r FROM t WHERE 0) IN (SELECT 9007199254740993);
-- Which arm gives a derived compound its affinity depends on SQLite's version.
SELECT x, x = '7' FROM (SELECT 7 AS x UNION SELECT r FROM t WHERE 0);
SELECT x = 7 FROM (SELECT '7' AS x UNION SELECT s FROM t WHERE 0);
SELECT x FROM (SELECT CAST(r AS REAL) AS x FROM t WHERE 0 UNION SELECT 7);
SELECT x FROM (SELECT r AS x FROM t WHERE 0 UNION SELECT 7 UNION SELECT 'a');
SELECT x FROM (SELECT r AS x FROM t WHERE 0 UNION SELECT CASE WHEN id > 1 THEN +id ELSE id + 1 END FROM t);
SELECT x FROM (SELECT r AS x FROM t WHERE 0 UNION SELECT CASE id WHEN 0 THEN s ELSE id END FROM t);
SELECT x FROM (SELECT r AS x FROM t WHERE 0 UNION SELECT abs(id) FROM t);
SELECT x FROM (SELECT r AS x FROM t WHERE 0 UNION SELECT EXISTS (SELECT 1));
SELECT x = 1 FROM (SELECT s AS x FROM t EXCEPT SELECT 5);
