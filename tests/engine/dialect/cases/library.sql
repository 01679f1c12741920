-- Mathematics, formatting and JSON, over every class of value.
SELECT id, sqrt(i), sqrt(r), sqrt(s), exp(n), ln(b), log(i), log(2, r), log(n, 8), log2(i), log10(r), pi() FROM t;
SELECT id, sin(i), cos(r), tan(s), asin(r), acos(r), atan(n), atan2(i, r), degrees(b), radians(i) FROM t;
SELECT id, sinh(r), cosh(r), tanh(b), asinh(i), acosh(i), atanh(r), pow(i, r), power(2, n), mod(i, r) FROM t;
SELECT id, floor(i), floor(r), ceil(s), ceiling(n), trunc(b), typeof(floor(n)), floor(r) / 4, ceil(i) / 4 FROM t;
SELECT floor(r), count(*) FROM t WHERE r <> 2 AND sqrt(abs(i)) < 4 GROUP BY 1 ORDER BY 1;
SELECT id, printf('%5.2f|%d|%s|%q', r, n, b, s), format('%,d', i * 1000), printf(s), printf(NULL, i), printf() FROM t;
SELECT id, quote(i), quote(r), quote(s), quote(b), char(65 + i, 233, 20013), char(), char(i) = c FROM t;
SELECT printf('%.1f', sum(r)), sqrt(avg(i * i)) FROM t;
WITH documents(id, body) AS (VALUES (1, '{"a": 1, "b": [1.5, "x", null]}'), (2, '[]'), (3, 'not JSON'), (4, NULL))
SELECT id, json_extract(body, '$.a'), json_extract(body, '$.b'), json_extract(body, '$.b[0]', '$.b[1]'),
  json_extract(json_extract(body, '$.b'), '$[1]'), json_type(body), json_type(body, '$.b[2]'), json_array_length(body, '$.b')
FROM documents WHERE json_valid(body);
SELECT id, iif(json_valid(s), json_extract(s, '$'), 'none') FROM t;
SELECT id FROM t WHERE json_valid(s) AND json_extract(s, '$') > 1;
