module examples

go 1.23

require snaffle v0.0.0

replace snaffle => ../../sdks/go
