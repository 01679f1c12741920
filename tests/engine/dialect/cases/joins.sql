SELECT * FROM u JOIN k USING (i);
SELECT * FROM u LEFT JOIN k USING (i);
SELECT *, i, u.i, k.i FROM u RIGHT JOIN k USING (i);
SELECT *, i, u.i, k.i FROM u FULL OUTER JOIN k USING (i);
SELECT u.*, k.* FROM u FULL JOIN k USING (i);
SELECT * FROM t NATURAL JOIN u;
SELECT id, v FROM t NATURAL LEFT JOIN u;
SELECT count(*) FROM k NATURAL JOIN "odd names";
SELECT i, id, v, x FROM t FULL JOIN u USING (i) FULL JOIN k USING (i);
SELECT i, id, v, x FROM t LEFT JOIN u USING (i) RIGHT JOIN k USING (i);
SELECT i, id, v, x FROM t RIGHT JOIN u USING (i) JOIN k USING (i);
SELECT id, v, x FROM t, u JOIN k USING (i) WHERE v = 100;
SELECT i, count(*) FROM u FULL JOIN k USING (i) GROUP BY i ORDER BY i;
SELECT * FROM u AS a, u AS b USING (i, s);
SELECT v, x FROM u OUTER LEFT NATURAL JOIN k;
SELECT v, x FROM u CROSS JOIN k ON u.i = k.i;

-- A comma binds no more loosely than JOIN.
SELECT id, v, x FROM t, u RIGHT JOIN k ON t.i = k.i AND u.i = k.i;
SELECT v, x FROM u LEFT JOIN k;
SELECT v, empty.s FROM u LEFT JOIN empty ON 1;
SELECT v, x FROM u FULL JOIN k ON 0;
SELECT v, x FROM u FULL JOIN k ON u.i > k.i;
SELECT a.v, b.v FROM u a JOIN u b ON a.i IS b.i;
SELECT v, one FROM u LEFT JOIN (SELECT i, 1 AS one FROM k) USING (i);

-- ON may read a later table of an inner join, and an alias.
SELECT id, v, x FROM t JOIN u ON t.i = k.i JOIN k ON u.i = k.i;
SELECT v, k.i * 2 AS twice FROM u JOIN k ON twice = 4;

-- Joins in parentheses.
SELECT * FROM (u JOIN k ON u.i = k.i);
SELECT id, u.v, k.x FROM t LEFT JOIN (u JOIN k ON u.i = k.i) ON t.i = u.i;
SELECT * FROM empty FULL JOIN (u LEFT JOIN k USING (i)) ON 0;
SELECT id, i, v, x FROM t JOIN (u FULL JOIN k USING (i)) USING (i);
SELECT id, u.*, k.x FROM t JOIN (u, k) ON t.i = u.i AND u.i = k.i;
SELECT id, j.v, j.x FROM t JOIN (u JOIN k USING (i)) AS j ON j.i = t.i;
SELECT y.v, z.x FROM (u) AS y, ((SELECT * FROM k)) z WHERE y.i = z.i;

-- Subqueries in ON.
SELECT id, v FROM t LEFT JOIN u ON u.v = (SELECT max(v) FROM u AS m WHERE m.i = t.i);
SELECT id, v FROM t LEFT JOIN u ON t.i = u.i AND u.i IN (SELECT i FROM k);
SELECT id, v FROM t FULL JOIN u ON t.i = u.i AND EXISTS (SELECT 1 FROM k WHERE k.i = t.i) AND v > (SELECT 200);
SELECT id, v FROM t JOIN u ON EXISTS (SELECT 1 FROM k WHERE k.i = t.i AND k.i > u.i);
SELECT id, v FROM t LEFT JOIN u ON EXISTS (SELECT 1 FROM k WHERE k.i = t.i AND k.i > u.i);
SELECT id, u.* FROM t LEFT JOIN u ON u.i = t.i AND NOT EXISTS (SELECT 1 FROM u AS m WHERE m.i = t.i AND m.v > u.v);
SELECT t.rowid, v FROM t RIGHT JOIN u ON u.i IN (SELECT i FROM k WHERE k.i <= t.i);
SELECT id, v, x FROM t FULL JOIN u ON t.i + u.i IN (SELECT i FROM k) AND v > 100 LEFT JOIN k ON k.i = u.i;
SELECT id, v, x FROM t JOIN k ON k.i = u.i OR u.i IS NULL LEFT JOIN u ON t.i + u.i IN (SELECT i FROM k);
SELECT a.s, count(b.s) FROM u a FULL JOIN (SELECT s, i FROM u) b ON (SELECT a.i + b.i) = 4 GROUP BY a.s;
SELECT x, (SELECT count(v) FROM t LEFT JOIN u ON (SELECT t.i + u.i) = k.i) FROM k;

SELECT u.rowid, t.rowid FROM u JOIN t ON u.rowid = t.oid;
SELECT rowid, x FROM u JOIN k USING (i);
