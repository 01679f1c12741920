-- Precedence and grouping.
SELECT 2 * 3 || 4, 1 + 2 << 1, 1 | 2 & 4, 8 >> 1 + 1, 7 - 2 - 1, 16 / 4 / 2, -2 || 3, ~1 + 1, - - 1, 7 % 4 * 2;
SELECT 1 < 2 = 2 < 3, 3 > 2 > 1, 1 = 2 IS 0, 2 IS 2 = 1, NOT 1 = 2, NOT 0 AND 0, 1 OR 1 AND 0, 1 + NOT 0 = 1;
SELECT - NOT 0, 1 = NOT 0, NOT NOT 5, NULL ISNULL + 1, 1 NOTNULL * 3, 1 NOT NULL, 1 IN (1) * 2, 1 IS NOT NULL + 1;
SELECT 2 BETWEEN 1 AND 3 AND 0, 2 BETWEEN 1 = 1 AND 3, 2 BETWEEN 1 AND 3 = 1, 0 NOT BETWEEN 1 AND 2 BETWEEN 1 AND 1;
SELECT 'a' LIKE 'A' = 1, 'a' || 'b' LIKE 'a' || '%', 'a%' LIKE 'a!%' ESCAPE '!', 'a' NOT GLOB 'A', like('a%', 'ab');
SELECT i IS DISTINCT FROM 2, i IS NOT DISTINCT FROM NULL, i IS NOT 2, i == 2, i != 2, i <> 2 FROM t;
SELECT 1 UNION SELECT 2 INTERSECT SELECT 2;

-- Literals.
SELECT 9223372036854775807, 9223372036854775808, -9223372036854775808, -(9223372036854775808), -9223372036854775809;
SELECT 0x10, 0XfF, -0x10, 0xffffffffffffffff, 1., .5, 1e3, 1E-2, 1.e+2, 007, 1e999, -1e999, 0.1, 123456789.123456789;
SELECT 'it''s', '', x'', X'00ff', 'a;b', '--', '/*', 'é', NULL, TRUE, false, "no such column";
SELECT i IS TRUE, i IS FALSE, i IS NOT TRUE, s IS NOT FALSE, i IS (TRUE), i = TRUE, i IS +TRUE, TRUE IS i FROM t;
SELECT true, 2 IS true, "true", `true` FROM "odd names";

-- Names, quotes and keywords.
SELECT "select", [a b], "q""q", `q"q`, key, Été, 'odd names'.'key', main."odd names".key FROM main.[odd names];
SELECT 1 AS left, 2 desc, 3 'text', 4 "two words", 5 AS 'x', 6 offset, 7 filter, 8 over, 9 window, 10 option, 11 rows;
SELECT count(*) over, sum(i) filter FROM u window;
SELECT replace('a', 'a', 'b') replace, CASE 1 WHEN 1 THEN 2 END end, "abs"(-1), top FROM (SELECT 1 top);
SELECT left.i FROM u AS left LEFT JOIN k AS natural ON left.i = natural.i;
SELECT i FROM t INDEXED BY t_i WHERE i > 1;
SELECT i FROM t AS x NOT INDEXED WHERE x.i > 1;
sElEcT aLl/**/ID--comment
FrOm/* ; */T wHeRe(i)iN(1,2);

-- What a false operand makes SQLite drop unread.
SELECT 0 AND count(*) FROM t;
SELECT sum(i) > 0 AND i AND (0x0) AND i FROM t;
SELECT i, i > 0 AND i AND (0x0) AND missing FROM t;
SELECT count(*) IN (), missing NOT IN (), max(i) AND i IN (), 5 IS (abs(i) NOT IN ()) FROM t;
SELECT i, i IS (i NOT IN ()), i IS NOT (i IN ()), -(i NOT IN ()) FROM t ORDER BY i IN (), i;
SELECT 0.0 AND count(*), -0 AND count(*), false AND count(*), 0 OR count(*) FROM t;

-- Headings.
SELECT ID, t.I, (r), +s, c COLLATE BINARY, rowid, 1  +  2, 'x', count( * ) OVER (), i /* why */ + 1 /* so */ FROM t;
SELECT rowid, OID, u._rowid_ FROM u;
SELECT * FROM (SELECT ID, t.I, c COLLATE BINARY, i + 1, i, i AS I, 1 AS true, rowid FROM t);
SELECT * FROM positive;
SELECT X, renamed.y FROM renamed;
SELECT * FROM (VALUES (1, 'a'), (2, 'b'));
SELECT oid, rowid FROM "odd names";
