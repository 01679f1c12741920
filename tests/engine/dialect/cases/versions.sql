-- What versions and builds of SQLite disagree on.
SELECT 0.1 + 0.2 || '', CAST(1e15 AS TEXT), CAST(1.0 / 3 AS TEXT), 1e-7 || 'x', round(2.675, 2), round(1.005, 2);
SELECT 1.7976931348623157e308, 4.9e-324, 0.000001234567890123456789, 123456789012345678901234567890, 8.41e21;
SELECT id, r / 7 || '', CAST(r / 3 || '' AS REAL), round(r / 7, 5), s = r / 7, (r / 7 || '') + 1 FROM t;
SELECT id, group_concat(r / 7), sum(r / 7 || '') FROM t GROUP BY id;
SELECT date('2023-02-31'), strftime('%F %T', '2023-01-31 04:05:06', '+1 month', 'floor'), time('12:00:00.25', 'subsec');
SELECT unixepoch('2020-01-01 00:00:00.5', 'subsec'), unixepoch('2020-01-01', '+' || id || ' days') FROM t;
SELECT substr('abcdef', 4294967297), substr('abcdef', 2, 4294967297), typeof(replace(1, '', 2));
SELECT x'61' LIKE 'a', 'a' GLOB x'61', x'61' LIKE NULL, CAST(s AS BLOB) LIKE '%a%' FROM t;
SELECT sum('1' || char), total(9e999), sum(-9e999) FROM (SELECT CAST(x'00' AS TEXT) AS char);
