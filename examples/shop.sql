-- A small generated shop, for the commands in the manual. Most orders come from one customer, so its keys are skewed.

CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, amount REAL);
CREATE INDEX orders_by_customer ON orders (customer_id);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
INSERT INTO customer
SELECT i, 'customer ' || i, CASE i % 5 WHEN 0 THEN 'Lima' WHEN 1 THEN 'Pune' WHEN 2 THEN 'Accra' ELSE 'Oslo' END FROM n;

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400)
INSERT INTO orders
SELECT i, CASE WHEN i % 4 = 0 THEN 1 + i / 4 % 40 ELSE 7 END, i * 37 % 200 * 0.25 FROM n;
