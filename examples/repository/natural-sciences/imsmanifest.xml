<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="natural-sciences"
          xmlns="http://www.imsglobal.org/xsd/imscp_v1p1"
          xmlns:imsmd="http://www.imsglobal.org/xsd/imsmd_v1p2">
  <metadata>
    <schema>IMS Content</schema>
    <schemaversion>1.1.4</schemaversion>
    <imsmd:lom>
      <imsmd:general>
        <imsmd:title>
          <imsmd:langstring xml:lang="en">Natural Sciences</imsmd:langstring>
        </imsmd:title>
        <imsmd:language>en</imsmd:language>
        <imsmd:description>
          <imsmd:langstring xml:lang="en">Three introductory courses in astronomy, biology, and geology, each with twelve short lessons.</imsmd:langstring>
        </imsmd:description>
      </imsmd:general>
    </imsmd:lom>
  </metadata>
  <organizations default="org-astronomy">
    <organization identifier="org-astronomy" structure="hierarchical">
      <title>Introduction to Astronomy</title>
      <item identifier="module-astronomy-1">
        <title>The Solar System</title>
        <item identifier="item-orbits-and-gravity" identifierref="res-orbits-and-gravity">
          <title>Orbits and Gravity</title>
        </item>
        <item identifier="item-terrestrial-planets" identifierref="res-terrestrial-planets">
          <title>The Terrestrial Planets</title>
        </item>
        <item identifier="item-giant-planets" identifierref="res-giant-planets">
          <title>The Giant Planets and Their Moons</title>
        </item>
        <item identifier="item-small-worlds" identifierref="res-small-worlds">
          <title>Asteroids, Comets, and Dwarf Planets</title>
        </item>
      </item>
      <item identifier="module-astronomy-2">
        <title>Stars</title>
        <item identifier="item-reading-starlight" identifierref="res-reading-starlight">
          <title>Reading Starlight</title>
        </item>
        <item identifier="item-how-the-sun-shines" identifierref="res-how-the-sun-shines">
          <title>How the Sun Shines</title>
        </item>
        <item identifier="item-life-of-a-star" identifierref="res-life-of-a-star">
          <title>The Life of a Star</title>
        </item>
        <item identifier="item-deaths-of-massive-stars" identifierref="res-deaths-of-massive-stars">
          <title>Supernovas, Neutron Stars, and Black Holes</title>
        </item>
      </item>
      <item identifier="module-astronomy-3">
        <title>Galaxies and the Universe</title>
        <item identifier="item-milky-way" identifierref="res-milky-way">
          <title>The Milky Way</title>
        </item>
        <item identifier="item-kinds-of-galaxies" identifierref="res-kinds-of-galaxies">
          <title>Kinds of Galaxies</title>
        </item>
        <item identifier="item-expanding-universe" identifierref="res-expanding-universe">
          <title>The Expanding Universe</title>
        </item>
        <item identifier="item-big-bang" identifierref="res-big-bang">
          <title>The Big Bang</title>
        </item>
      </item>
    </organization>
    <organization identifier="org-biology" structure="hierarchical">
      <title>Foundations of Biology</title>
      <item identifier="module-biology-1">
        <title>Cells</title>
        <item identifier="item-inside-the-cell" identifierref="res-inside-the-cell">
          <title>Inside the Cell</title>
        </item>
        <item identifier="item-crossing-the-membrane" identifierref="res-crossing-the-membrane">
          <title>Crossing the Cell Membrane</title>
        </item>
        <item identifier="item-energy-for-life" identifierref="res-energy-for-life">
          <title>Photosynthesis and Cellular Respiration</title>
        </item>
        <item identifier="item-cell-division" identifierref="res-cell-division">
          <title>How Cells Divide</title>
        </item>
      </item>
      <item identifier="module-biology-2">
        <title>Genetics</title>
        <item identifier="item-mendel-and-inheritance" identifierref="res-mendel-and-inheritance">
          <title>Mendel and the Rules of Inheritance</title>
        </item>
        <item identifier="item-dna-and-replication" identifierref="res-dna-and-replication">
          <title>DNA and Its Replication</title>
        </item>
        <item identifier="item-from-gene-to-protein" identifierref="res-from-gene-to-protein">
          <title>From Gene to Protein</title>
        </item>
        <item identifier="item-natural-selection" identifierref="res-natural-selection">
          <title>Mutation and Natural Selection</title>
        </item>
      </item>
      <item identifier="module-biology-3">
        <title>Ecology</title>
        <item identifier="item-population-growth" identifierref="res-population-growth">
          <title>How Populations Grow</title>
        </item>
        <item identifier="item-species-interactions" identifierref="res-species-interactions">
          <title>How Species Interact</title>
        </item>
        <item identifier="item-food-webs" identifierref="res-food-webs">
          <title>Food Webs and Energy Flow</title>
        </item>
        <item identifier="item-nutrient-cycles" identifierref="res-nutrient-cycles">
          <title>Nutrient Cycles and Biodiversity</title>
        </item>
      </item>
    </organization>
    <organization identifier="org-geology" structure="hierarchical">
      <title>Physical Geology</title>
      <item identifier="module-geology-1">
        <title>Minerals and Rocks</title>
        <item identifier="item-minerals" identifierref="res-minerals">
          <title>Minerals and Their Properties</title>
        </item>
        <item identifier="item-igneous-rocks" identifierref="res-igneous-rocks">
          <title>Igneous Rocks</title>
        </item>
        <item identifier="item-sedimentary-rocks" identifierref="res-sedimentary-rocks">
          <title>Sedimentary Rocks</title>
        </item>
        <item identifier="item-metamorphic-rocks" identifierref="res-metamorphic-rocks">
          <title>Metamorphic Rocks and the Rock Cycle</title>
        </item>
      </item>
      <item identifier="module-geology-2">
        <title>The Restless Earth</title>
        <item identifier="item-earths-interior" identifierref="res-earths-interior">
          <title>Earth's Interior</title>
        </item>
        <item identifier="item-plate-tectonics" identifierref="res-plate-tectonics">
          <title>Plate Tectonics</title>
        </item>
        <item identifier="item-earthquakes" identifierref="res-earthquakes">
          <title>Faults and Earthquakes</title>
        </item>
        <item identifier="item-volcanoes" identifierref="res-volcanoes">
          <title>Volcanoes</title>
        </item>
      </item>
      <item identifier="module-geology-3">
        <title>Landscapes and Time</title>
        <item identifier="item-weathering-and-erosion" identifierref="res-weathering-and-erosion">
          <title>Weathering and Erosion</title>
        </item>
        <item identifier="item-rivers-and-groundwater" identifierref="res-rivers-and-groundwater">
          <title>Rivers and Groundwater</title>
        </item>
        <item identifier="item-glaciers" identifierref="res-glaciers">
          <title>Glaciers and Ice Ages</title>
        </item>
        <item identifier="item-geologic-time" identifierref="res-geologic-time">
          <title>Reading Geologic Time</title>
        </item>
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="res-orbits-and-gravity" type="webcontent" href="astronomy/orbits-and-gravity.html">
      <file href="astronomy/orbits-and-gravity.html"/>
    </resource>
    <resource identifier="res-terrestrial-planets" type="webcontent" href="astronomy/terrestrial-planets.html">
      <file href="astronomy/terrestrial-planets.html"/>
    </resource>
    <resource identifier="res-giant-planets" type="webcontent" href="astronomy/giant-planets.html">
      <file href="astronomy/giant-planets.html"/>
    </resource>
    <resource identifier="res-small-worlds" type="webcontent" href="astronomy/small-worlds.html">
      <file href="astronomy/small-worlds.html"/>
    </resource>
    <resource identifier="res-reading-starlight" type="webcontent" href="astronomy/reading-starlight.html">
      <file href="astronomy/reading-starlight.html"/>
    </resource>
    <resource identifier="res-how-the-sun-shines" type="webcontent" href="astronomy/how-the-sun-shines.html">
      <file href="astronomy/how-the-sun-shines.html"/>
    </resource>
    <resource identifier="res-life-of-a-star" type="webcontent" href="astronomy/life-of-a-star.html">
      <file href="astronomy/life-of-a-star.html"/>
    </resource>
    <resource identifier="res-deaths-of-massive-stars" type="webcontent" href="astronomy/deaths-of-massive-stars.html">
      <file href="astronomy/deaths-of-massive-stars.html"/>
    </resource>
    <resource identifier="res-milky-way" type="webcontent" href="astronomy/milky-way.html">
      <file href="astronomy/milky-way.html"/>
    </resource>
    <resource identifier="res-kinds-of-galaxies" type="webcontent" href="astronomy/kinds-of-galaxies.html">
      <file href="astronomy/kinds-of-galaxies.html"/>
    </resource>
    <resource identifier="res-expanding-universe" type="webcontent" href="astronomy/expanding-universe.html">
      <file href="astronomy/expanding-universe.html"/>
    </resource>
    <resource identifier="res-big-bang" type="webcontent" href="astronomy/big-bang.html">
      <file href="astronomy/big-bang.html"/>
    </resource>
    <resource identifier="res-inside-the-cell" type="webcontent" href="biology/inside-the-cell.html">
      <file href="biology/inside-the-cell.html"/>
    </resource>
    <resource identifier="res-crossing-the-membrane" type="webcontent" href="biology/crossing-the-membrane.html">
      <file href="biology/crossing-the-membrane.html"/>
    </resource>
    <resource identifier="res-energy-for-life" type="webcontent" href="biology/energy-for-life.html">
      <file href="biology/energy-for-life.html"/>
    </resource>
    <resource identifier="res-cell-division" type="webcontent" href="biology/cell-division.html">
      <file href="biology/cell-division.html"/>
    </resource>
    <resource identifier="res-mendel-and-inheritance" type="webcontent" href="biology/mendel-and-inheritance.html">
      <file href="biology/mendel-and-inheritance.html"/>
    </resource>
    <resource identifier="res-dna-and-replication" type="webcontent" href="biology/dna-and-replication.html">
      <file href="biology/dna-and-replication.html"/>
    </resource>
    <resource identifier="res-from-gene-to-protein" type="webcontent" href="biology/from-gene-to-protein.html">
      <file href="biology/from-gene-to-protein.html"/>
    </resource>
    <resource identifier="res-natural-selection" type="webcontent" href="biology/natural-selection.html">
      <file href="biology/natural-selection.html"/>
    </resource>
    <resource identifier="res-population-growth" type="webcontent" href="biology/population-growth.html">
      <file href="biology/population-growth.html"/>
    </resource>
    <resource identifier="res-species-interactions" type="webcontent" href="biology/species-interactions.html">
      <file href="biology/species-interactions.html"/>
    </resource>
    <resource identifier="res-food-webs" type="webcontent" href="biology/food-webs.html">
      <file href="biology/food-webs.html"/>
    </resource>
    <resource identifier="res-nutrient-cycles" type="webcontent" href="biology/nutrient-cycles.html">
      <file href="biology/nutrient-cycles.html"/>
    </resource>
    <resource identifier="res-minerals" type="webcontent" href="geology/minerals.html">
      <file href="geology/minerals.html"/>
    </resource>
    <resource identifier="res-igneous-rocks" type="webcontent" href="geology/igneous-rocks.html">
      <file href="geology/igneous-rocks.html"/>
    </resource>
    <resource identifier="res-sedimentary-rocks" type="webcontent" href="geology/sedimentary-rocks.html">
      <file href="geology/sedimentary-rocks.html"/>
    </resource>
    <resource identifier="res-metamorphic-rocks" type="webcontent" href="geology/metamorphic-rocks.html">
      <file href="geology/metamorphic-rocks.html"/>
    </resource>
    <resource identifier="res-earths-interior" type="webcontent" href="geology/earths-interior.html">
      <file href="geology/earths-interior.html"/>
    </resource>
    <resource identifier="res-plate-tectonics" type="webcontent" href="geology/plate-tectonics.html">
      <file href="geology/plate-tectonics.html"/>
    </resource>
    <resource identifier="res-earthquakes" type="webcontent" href="geology/earthquakes.html">
      <file href="geology/earthquakes.html"/>
    </resource>
    <resource identifier="res-volcanoes" type="webcontent" href="geology/volcanoes.html">
      <file href="geology/volcanoes.html"/>
    </resource>
    <resource identifier="res-weathering-and-erosion" type="webcontent" href="geology/weathering-and-erosion.html">
      <file href="geology/weathering-and-erosion.html"/>
    </resource>
    <resource identifier="res-rivers-and-groundwater" type="webcontent" href="geology/rivers-and-groundwater.html">
      <file href="geology/rivers-and-groundwater.html"/>
    </resource>
    <resource identifier="res-glaciers" type="webcontent" href="geology/glaciers.html">
      <file href="geology/glaciers.html"/>
    </resource>
    <resource identifier="res-geologic-time" type="webcontent" href="geology/geologic-time.html">
      <file href="geology/geologic-time.html"/>
    </resource>
  </resources>
</manifest>
