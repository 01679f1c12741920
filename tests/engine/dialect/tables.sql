-- Small tables with every affinity and collation, NULLs, ties, and values that only look alike.

CREATE TABLE t(id INTEGER PRIMARY KEY, i INTEGER, r REAL, s TEXT, c TEXT COLLATE NOCASE, n NUMERIC, b);
INSERT INTO t VALUES
  (1, 1, 1.5, '1', 'abc', 1, 1),
  (2, 2, 2.0, '2.0', 'ABC', 2.5, '2'),
  (3, 2, NULL, 'abc', 'Abd', 'x', 2.5),
  (4, NULL, -0.5, 'ABC', NULL, NULL, x'6162'),
  (5, 10, 10.0, '10', 'b', 10, 'abc'),
  (6, -3, 0.25, '', 'B ', '07', NULL),
  (8, 0, 0.0, NULL, '', 0, ' 1');
CREATE INDEX t_i ON t(i);
CREATE INDEX t_s ON t(s);
CREATE INDEX t_c ON t(c, i DESC);

CREATE TABLE u(i INTEGER, s TEXT, w TEXT COLLATE RTRIM, v INTEGER);
INSERT INTO u VALUES (1, '1', 'b', 100), (2, 'abc', 'b  ', 200), (2, 'Abd', 'abc', 300), (7, NULL, NULL, 400),
  (NULL, '10', 'B', NULL);
CREATE INDEX u_w ON u(w);

CREATE TABLE k(i INTEGER, x TEXT, PRIMARY KEY(i, x)) WITHOUT ROWID;
INSERT INTO k VALUES (2, 'two'), (7, 'seven'), (9, 'nine'), (10, 'ten');

CREATE TABLE empty(i INTEGER, s TEXT);

CREATE TABLE "odd names"("select" INTEGER, [a b] TEXT, "q""q" INTEGER, key INTEGER, "true" INTEGER, oid TEXT, Été TEXT);
INSERT INTO "odd names" VALUES (1, 'x', 2, 3, 0, 'mine', 'oui'), (4, 'y', 5, 6, 7, 'also', 'non');

CREATE VIEW positive AS SELECT id, I, c, s || '' AS joined, i + 1 FROM t WHERE i > 0;
CREATE VIEW renamed(x, y) AS SELECT id, c FROM positive;
CREATE VIEW totals AS WITH g AS (SELECT i, sum(v) AS v FROM u GROUP BY i) SELECT * FROM g;
CREATE VIEW unrunnable AS SELECT randomblob(i) FROM t;
