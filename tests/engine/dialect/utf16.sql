-- Each query has one right order of rows.

-- Order
SELECT s FROM words ORDER BY s;
SELECT id FROM words ORDER BY s DESC, id LIMIT 7;
SELECT id FROM words ORDER BY s COLLATE NOCASE, id;
SELECT id FROM words ORDER BY s COLLATE RTRIM, id;
SELECT id FROM words ORDER BY folded COLLATE BINARY, id;
SELECT id FROM words ORDER BY v, id;
SELECT 'abc' || s FROM words ORDER BY 1;
SELECT 'Ā' < 'a', '😀' < 'Ａ', 'é' >= 'Ā', ('a', 'Ā') < ('a', 'b'), 'Ā' COLLATE NOCASE < 'a';
SELECT id, s < 'b', s >= 'Ａ', NOT s <= '😀', s BETWEEN 'a' AND 'Ж', folded < 'Ā', v > 'a' FROM words ORDER BY id;
SELECT min(s), max(s), min(folded), max(folded), max(v), min(s COLLATE RTRIM) FROM words;
SELECT id, max(s) FROM words WHERE id < 12;
SELECT id, min(s, 'z'), max(s, 'Ā', v) FROM words ORDER BY id;
SELECT s, count(*) FROM words GROUP BY s ORDER BY s;
SELECT DISTINCT s FROM words ORDER BY 1 DESC;
SELECT s FROM words UNION SELECT k FROM keyed EXCEPT SELECT 'Ж' ORDER BY 1;
SELECT s FROM words UNION ALL SELECT k FROM keyed ORDER BY 1;
SELECT id, rank() OVER (ORDER BY s), max(s) OVER (ORDER BY id), count(*) OVER (PARTITION BY s) FROM words ORDER BY id;
SELECT a.id, count(*) FROM words a JOIN words b ON b.s < a.s GROUP BY a.id ORDER BY a.id;

-- Indexes and primary keys
SELECT id FROM words WHERE s >= 'Ā' AND s <= 'Ａ' ORDER BY id;
SELECT id FROM words WHERE s = 'Ā' OR s IN ('😀', 'Ж') ORDER BY id;
SELECT k FROM keyed ORDER BY k;
SELECT k FROM keyed WHERE k >= 'b' ORDER BY k DESC;
SELECT n FROM keyed WHERE k = '中';
SELECT id, n FROM words JOIN keyed ON k = s ORDER BY id;
SELECT id, (SELECT min(k) FROM keyed WHERE k > s) FROM words ORDER BY id;
SELECT k, count(*) FROM keyed GROUP BY k ORDER BY k;

-- Bytes
SELECT hex('aé😀'), hex(12), hex(1.5), CAST('a' AS BLOB), CAST(12 AS BLOB), CAST(1.5 AS BLOB), CAST(x'61006200' AS TEXT);
SELECT hex(s), CAST(s AS BLOB), CAST(CAST(s AS BLOB) AS TEXT), CAST(id AS BLOB), length(CAST(s AS BLOB)) FROM words ORDER BY id;
SELECT hex(v), CAST(v AS BLOB), CAST(v AS TEXT), v || s, s || v, v || v, v || 1 FROM words ORDER BY id;
SELECT length(v), substr(v, 2), substr(v, -1, 1), instr(v, 'a'), instr(s, v), instr(v, x'00'), unicode(v) FROM words ORDER BY id;
SELECT upper(v), lower(s), trim(v), ltrim(s, v), replace(s, v, '-'), length(s), substr(s, 2, 1) FROM words ORDER BY id;
SELECT s LIKE 'a%', s LIKE '_', s GLOB '[Ā-中]*', v LIKE 'a%', s LIKE v FROM words ORDER BY id;
SELECT date(v), strftime(v, '2020-01-02') FROM words ORDER BY id;
SELECT hex(s), count(*) FROM words GROUP BY s ORDER BY 1;
SELECT hex(x) FROM (SELECT s AS x FROM words) WHERE CAST(x AS BLOB) > x'61' ORDER BY 1;

-- Numbers in text and BLOBs
SELECT v + 1, v * 1.5, -v, v % 5, v | 0, ~v, abs(v), sign(v), round(v, 1) FROM words ORDER BY id;
SELECT CAST(v AS INTEGER), CAST(v AS REAL), CAST(v AS NUMERIC), v = CAST(12 AS INTEGER), s + 0 FROM words ORDER BY id;
SELECT NOT v, v AND 1, v OR 0, v IS TRUE, iif(v, 1, 2), CASE WHEN x'3100' THEN 1 WHEN x'0031' THEN 2 END FROM words ORDER BY id;
SELECT id FROM words WHERE v ORDER BY id;
SELECT sum(v), total(DISTINCT v), avg(v), sum(s), count(*) FILTER (WHERE v) FROM words;
SELECT id, group_concat(v), sum(v) FROM words GROUP BY id ORDER BY id;
SELECT group_concat(id, v) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING), sum(v) OVER (ORDER BY id) FROM words ORDER BY id;
