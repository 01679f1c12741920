SELECT count(*), count(), count(i), count(ALL i), sum(i), total(i), avg(i), min(b), max(b), sum(s), sum(n) FROM t;
SELECT count(*), sum(i), total(i), avg(i), min(s), group_concat(s), i, 5 FROM empty;
SELECT count(*) FROM empty GROUP BY i;
SELECT count(*) FROM empty GROUP BY 'constant';
SELECT count(*), sum(1), max(2) WHERE 0;
SELECT count(*) FROM t GROUP BY NULL;
SELECT sum(DISTINCT i), count(DISTINCT s), avg(DISTINCT i), max(DISTINCT r), count(*) FROM t;
SELECT count(*) FILTER (WHERE i > 1), sum(i) FILTER (WHERE s), count(DISTINCT i) FILTER (WHERE r > 0) FROM t;
SELECT group_concat(id, '-'), group_concat(r), group_concat(s, NULL), group_concat(id, s) FROM (SELECT * FROM t ORDER BY id LIMIT 9);
SELECT length(group_concat(DISTINCT i)), length(group_concat(DISTINCT iif(id > 2, i, s))) FROM t;
SELECT group_concat(DISTINCT column1) FROM (VALUES (1), ('1'), (1));
SELECT count(*) FROM t HAVING count(*) > 100;

-- Keys by expression, alias and position.
SELECT i % 2, (i % 2) * 10 + count(*) FROM t GROUP BY i % 2;
SELECT abs(i) AS a, count(*) AS n FROM t GROUP BY a HAVING n > 1 OR a = 3 ORDER BY -a;
SELECT count(*), sum(id) AS i FROM t GROUP BY i HAVING i > 1;
SELECT i > 1, count(*) FROM t GROUP BY 1, +1, (1);
SELECT * FROM k GROUP BY 2, 1;
SELECT i FROM t GROUP BY i, i HAVING sum(id) > 4 ORDER BY max(id) DESC;
SELECT (SELECT count(*) FROM u WHERE u.i = t.i) AS m, count(*) FROM t GROUP BY m;
SELECT DISTINCT count(*) FROM t GROUP BY i;

-- Bare columns come from the row of min or max.
SELECT id, s, max(i) FROM t;
SELECT i, s, min(v) + 1 FROM u GROUP BY i;
SELECT s FROM u GROUP BY i ORDER BY max(v);
SELECT id, max(c) FROM t;
SELECT id, min(r) FILTER (WHERE i > 0) FROM t;
SELECT id, s, count(*) FROM t GROUP BY id;

-- Subqueries above and below the aggregate.
SELECT i, (SELECT sum(v) FROM u WHERE u.i = t.i), count(*) IN (SELECT i FROM u) FROM t GROUP BY i;
SELECT i + 1, (SELECT count(*) FROM u WHERE u.i = t.i + 1) FROM t GROUP BY i + 1;
SELECT sum((SELECT max(v) FROM u WHERE u.i = t.i)), count(*) FILTER (WHERE i IN (SELECT i FROM k)) FROM t;
SELECT i, count(*) AS n FROM t GROUP BY i HAVING EXISTS (SELECT 1 FROM k WHERE k.i = n);
SELECT max(i), (SELECT x FROM k WHERE k.i = t.i) FROM t;

-- An aggregate of an outer query's columns belongs to that query.
SELECT (SELECT max(t.i)) FROM t;
SELECT (SELECT max(t.i) FROM empty) FROM t;
SELECT (SELECT max(t.i + k.i) FROM k) FROM t;
SELECT i, (SELECT count(*) + sum(t.id) FROM k) FROM t GROUP BY i;
SELECT i FROM t GROUP BY i HAVING (SELECT count(t.id)) > 1;
SELECT (SELECT (SELECT sum(t.id) + max(k.i)) FROM k) FROM t;
SELECT (SELECT count(*) FILTER (WHERE t.i > 1)) FROM t;

-- ORDER BY, DISTINCT and LIMIT.
SELECT id AS i, i AS id FROM t ORDER BY i DESC;
SELECT id AS i FROM t ORDER BY i + 0 NULLS LAST, id;
SELECT * FROM u, k ORDER BY i, v, x;
SELECT id, b FROM t ORDER BY b DESC NULLS FIRST, 'constant', 1.5, 4294967296;
SELECT DISTINCT i FROM t ORDER BY -i;
SELECT DISTINCT i, i, 1, NULL FROM t;
SELECT id FROM t ORDER BY id LIMIT 2, 3;
SELECT id FROM t ORDER BY id LIMIT -1 OFFSET 5;
SELECT id FROM t ORDER BY id LIMIT '1' + 1.0 OFFSET -5;
SELECT id FROM t ORDER BY id LIMIT 9223372036854775807 OFFSET 9223372036854775807;

-- Texts that differ only after their first bytes, and a NULL among them.
SELECT min(s || 'a long shared tail'), max('a long shared head' || s), min(s), max(s || c) FROM t;
