-- Each query comes after its error: the kind, the text at the error's offset, and part of the message.
-- SQLite must refuse every bad_sql query too, and accept every unsupported one.

-- bad_sql | FROM | expected an expression, but found "FROM"
SELECT i, FROM t;
-- bad_sql | t | expected the end of the query
SELECT i FORM t;
-- bad_sql | 1x | unrecognized token
SELECT 1x;
-- bad_sql | x'123' | unrecognized token
SELECT x'123';
-- bad_sql | 0x1 | too big
SELECT 0x10000000000000000;
-- bad_sql | UNION | after the last arm
SELECT 1 ORDER BY 1 UNION SELECT 2;
-- bad_sql | (2 | same number of terms
VALUES (1), (2, 3);
-- bad_sql | INNER | unknown join type: INNER LEFT
SELECT 1 FROM t INNER LEFT JOIN u;
-- bad_sql | ON | needs a JOIN
SELECT 1 FROM t ON 1;
-- bad_sql | USING | NATURAL
SELECT 1 FROM t NATURAL JOIN u USING (i);

-- bad_sql | TOP | LIMIT
SELECT TOP 5 i FROM t;
-- bad_sql | top | LIMIT
SELECT DISTINCT top (5) i FROM t;
-- bad_sql | TOP | LIMIT
SELECT TOP (5) * FROM t;
-- bad_sql | ISNULL | ifnull
SELECT ISNULL(i, 0) FROM t;
-- bad_sql | COUNT_BIG | count(
SELECT COUNT_BIG(*) FROM t;
-- bad_sql | LEN | length
SELECT LEN(s) FROM t;
-- bad_sql | LEFT | substr
SELECT LEFT(s, 1) FROM t;
-- bad_sql | WITH | NOLOCK
SELECT i FROM t WITH (NOLOCK);
-- bad_sql | CROSS | APPLY
SELECT 1 FROM t CROSS APPLY (SELECT 1);
-- bad_sql | HASH | OPTION (HASH JOIN)
SELECT 1 FROM t INNER HASH JOIN u ON 1;
-- bad_sql | OFFSET | LIMIT n OFFSET m
SELECT i FROM t ORDER BY i OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY;
-- bad_sql | dbo | T-SQL
SELECT i FROM dbo.t;
-- bad_sql | :: | CAST
SELECT i::text FROM t;
-- bad_sql | FAST | no such hint: FAST 10
SELECT 1 OPTION (FAST 10);
-- bad_sql | QUERYTRACEON | no such hint: QUERYTRACEON 1
SELECT 1 OPTION (QUERYTRACEON 1);
-- bad_sql | MAXDOP | from 0 to 64
SELECT 1 OPTION (MAXDOP 65);

-- bad_sql | missing | no such table: missing
SELECT 1 FROM t, missing;
-- bad_sql | t.v | no such column: t.v
SELECT t.v FROM t, u;
-- bad_sql | t.i | no such column
SELECT t.i FROM t AS renamed;
-- bad_sql | j + 1 | no such column: j
SELECT i AS j, j + 1 FROM t;
-- bad_sql | t.i | no such column
SELECT 1 FROM t, (SELECT t.i);
-- bad_sql | rowid | no such column
SELECT rowid FROM k;
-- bad_sql | rowid | no such column
SELECT rowid FROM t, u;
-- bad_sql | i FROM | ambiguous column name: i
SELECT i FROM t, u;
-- bad_sql | z.* | no such table: z
SELECT z.* FROM t;
-- bad_sql | * | needs a FROM
SELECT *;
-- bad_sql | v) | not a column of both sides
SELECT 1 FROM t JOIN u USING (v);
-- bad_sql | = | a table to its right
SELECT 1 FROM t LEFT JOIN u ON u.i = k.i JOIN k;
-- bad_sql | a(x | has 2 values for 1 columns
WITH a(x) AS (SELECT 1, 2) SELECT * FROM a;
-- bad_sql | A AS | twice
WITH a AS (SELECT 1), A AS (SELECT 2) SELECT 1;
-- bad_sql | french | no such collation
SELECT s FROM t ORDER BY s COLLATE french;
-- bad_sql | nope | no such function: nope
SELECT nope(1);
-- bad_sql | abs | wrong number of arguments
SELECT abs(1, 2);
-- bad_sql | abs | neither FILTER nor OVER
SELECT abs(1) OVER ();

-- bad_sql | count | cannot be used in WHERE
SELECT i FROM t WHERE count(*) > 1;
-- bad_sql | count | cannot be used in GROUP BY
SELECT count(*) FROM t GROUP BY 1;
-- bad_sql | count | does not aggregate
SELECT i FROM t ORDER BY count(*);
-- bad_sql | max | aggregate
SELECT sum(max(i)) FROM t;
-- bad_sql | max | cannot be used in WHERE
SELECT i FROM t WHERE (SELECT max(t.i));
-- bad_sql | > | HAVING needs
SELECT i FROM t HAVING i > 1;
-- bad_sql | group_concat | exactly one argument
SELECT group_concat(DISTINCT s, '-') FROM t;
-- bad_sql | rank | needs an OVER
SELECT rank() FROM t;
-- bad_sql | rank | cannot be used in WHERE
SELECT rank() OVER () AS place FROM t WHERE place = 1;
-- bad_sql | w | no such window
SELECT rank() OVER w FROM t;
-- bad_sql | ROWS | ends before it starts
SELECT sum(i) OVER (ROWS 1 FOLLOWING) FROM t;
-- bad_sql | 3 | no result column 3
SELECT i, s FROM t ORDER BY 3;
-- bad_sql | s | only by its result columns
SELECT i FROM t UNION SELECT i FROM u ORDER BY s;
-- bad_sql | SELECT 1, 2 | has 2 columns
SELECT 1 UNION SELECT 1, 2;
-- bad_sql | (SELECT | returns 2 columns
SELECT (SELECT 1, 2);
-- bad_sql | SELECT * | returns 4 columns
SELECT 1 IN (SELECT * FROM u);
-- bad_sql | (1, 2) | row value
SELECT (1, 2) + 1;
-- bad_sql | 1.5 | LIMIT must be an integer
SELECT 1 LIMIT 1.5;

-- unsupported | DELETE | only SELECT
DELETE FROM empty;
-- unsupported | n) | recursive
WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i FROM n) SELECT * FROM n;
-- unsupported | ?1 | parameter
SELECT ?1;
-- unsupported | -> | JSON
SELECT '[1]' -> 0;
-- unsupported | json_each | table-valued
SELECT * FROM json_each('[1]');
-- unsupported | random | the function random()
SELECT random();
-- unsupported | CURRENT_DATE | CURRENT_DATE
SELECT CURRENT_DATE;
-- unsupported | ntile | the function ntile()
SELECT ntile(2) OVER () FROM t;
-- unsupported | RANGE | with a distance
SELECT sum(i) OVER (ORDER BY i RANGE 1 PRECEDING) FROM t;
-- unsupported | EXCLUDE | EXCLUDE
SELECT sum(i) OVER (ROWS 1 PRECEDING EXCLUDE TIES) FROM t;
-- unsupported | id) | offset of lag or lead
SELECT lag(i, id) OVER () FROM t;
-- unsupported | (SELECT | LIMIT
SELECT 1 LIMIT (SELECT count(*) FROM t);
-- unsupported | unrunnable | in view unrunnable: the function randomblob()
SELECT * FROM unrunnable;
