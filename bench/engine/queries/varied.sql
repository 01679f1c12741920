-- many groups
SELECT l_partkey, l_suppkey, sum(l_quantity) AS quantity
FROM lineitem GROUP BY l_partkey, l_suppkey ORDER BY quantity DESC, l_partkey, l_suppkey LIMIT 10;

-- long text keys
SELECT o_comment, count(*) AS uses FROM orders GROUP BY o_comment ORDER BY uses DESC, o_comment LIMIT 10;

-- distinct counts
SELECT l_shipmode, count(DISTINCT l_partkey), count(DISTINCT l_suppkey) FROM lineitem GROUP BY l_shipmode ORDER BY l_shipmode;

-- best three of each group
SELECT count(*), sum(o_totalprice)
FROM (SELECT o_totalprice, rank() OVER (PARTITION BY o_custkey ORDER BY o_totalprice DESC) AS place FROM orders) AS ranked
WHERE place <= 3;

-- moving average and lag
SELECT max(moving), count(*) FILTER (WHERE o_totalprice > previous)
FROM (SELECT o_totalprice, lag(o_totalprice) OVER recent AS previous,
             avg(o_totalprice) OVER (recent ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) AS moving
      FROM orders WINDOW recent AS (PARTITION BY o_clerk ORDER BY o_orderdate, o_orderkey)) AS windowed;

-- top 100
SELECT l_orderkey, l_linenumber, l_extendedprice, l_comment
FROM lineitem ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 100;

-- deep page of a text sort
SELECT o_orderkey, o_comment FROM orders ORDER BY o_comment, o_orderkey LIMIT 10 OFFSET 1000000;

-- join with no filter
SELECT o_orderpriority, count(*), sum(l_extendedprice)
FROM orders JOIN lineitem ON l_orderkey = o_orderkey GROUP BY o_orderpriority ORDER BY o_orderpriority;

-- text functions
SELECT upper(substr(l_comment, 1, 2)) AS start, count(*), sum(length(l_comment))
FROM lineitem WHERE l_comment LIKE '%the%' GROUP BY start ORDER BY start;

-- set operation
SELECT count(*) FROM (SELECT l_partkey, l_suppkey FROM lineitem WHERE l_returnflag = 'R'
                      EXCEPT SELECT ps_partkey, ps_suppkey FROM partsupp WHERE ps_availqty > 5000) AS short;

-- monthly report
SELECT strftime('%Y-%m', l_shipdate) AS month, sum(CASE WHEN l_returnflag = 'R' THEN l_extendedprice ELSE 0 END),
       avg(round(l_extendedprice / 7)), max(abs(l_quantity - 25))
FROM lineitem GROUP BY month ORDER BY month;
