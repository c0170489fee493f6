module snaffle

go 1.23
